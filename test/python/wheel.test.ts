// The wheel as users get it, in a virtual environment outside the checkout. It takes minutes, so it runs only in CI.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { quote } from 'shlex';
import { beforeAll, describe, expect, test } from 'vitest';
import { ROOT, scratch } from '../support/cli.js';
import { PYTHON } from '../support/needs.js';

if (!process.env.CI) console.warn('Skipping the tests that install the wheel: set CI=true to run them.');

/** A shell in a new virtual environment. It borrows NumPy, pandas and pytest, so that no index is needed. */
function newEnvironment() {
  const folder = scratch();
  const bin = join(folder, 'bin');
  spawnSync(PYTHON, ['-m', 'venv', '--system-site-packages', '--without-pip', folder]);
  for (const name of ['pip', 'pytest']) {
    writeFileSync(join(bin, name), `#!/bin/sh\nexec python -m ${name} "$@"\n`, { mode: 0o755 });
  }
  const env = {
    ...process.env,
    PATH: bin + delimiter + process.env.PATH,
    PYTHONPATH: '',
    PYTHONDONTWRITEBYTECODE: '1',
    PIP_NO_INDEX: '1',
    NODE_EXTRA_CA_CERTS: process.env.CERTS_FOR_NPM,
  };
  return (line: string, cwd: string, { input = '', status = 0 } = {}) => {
    const ended = spawnSync('sh', ['-c', line], { cwd, env, input, encoding: 'utf8' });
    expect(ended.status, `${line}\n${ended.stdout}${ended.stderr}`).toBe(status);
    return ended.stdout;
  };
}

const linesOf = (diff: string, signs: string) =>
  diff
    .split('\n')
    .filter((line) => line && signs.includes(line[0]))
    .map((line) => line.slice(1))
    .join('\n');

describe.skipIf(!process.env.CI)('the wheel', { timeout: 600_000 }, () => {
  const wheels = scratch();
  let shell: ReturnType<typeof newEnvironment>;

  beforeAll(() => {
    shell = newEnvironment();
    // `npm run wheel` would first rewrite dist/ under the other tests.
    shell(`node dist/src/python/wheel.js ${quote(wheels)}`, ROOT);
  }, 600_000);

  test("runs the tutorial's own code, which installs it", () => {
    const cwd = scratch();
    const page = readFileSync(join(ROOT, 'docs/tutorial.md'), 'utf8').replace('path/to', quote(wheels));
    const blocks = [...page.matchAll(/^```(\w+)\n(.*?)^```/gms)].map(([, language, text]) => ({ language, text }));
    const printed: string[] = [];
    for (const [i, { language, text }] of blocks.entries()) {
      if (language === 'python' || language === 'yaml') writeFileSync(join(cwd, /^# (\S+)/.exec(text)![1]), text);
      if (language === 'diff') {
        const [before, old] = [readFileSync(join(cwd, 'wand.py'), 'utf8'), linesOf(text, ' -')];
        expect(before).toContain(old);
        writeFileSync(join(cwd, 'wand.py'), before.replace(old, linesOf(text, ' +')));
      }
      if (language !== 'sh') continue;
      // A block of text after a command is a session in pdb: what is typed, and what is answered.
      const session = blocks[i + 1]?.language === 'text' ? blocks[i + 1].text : '';
      const input = `${session.match(/(?<=^\(Pdb\) ).*/gm)?.join('\n')}\n`;
      for (const line of text.trim().split('\n'))
        printed.push(shell(line, cwd, { input, status: line.endsWith('# fails') ? 1 : 0 }));
      for (const answer of session.match(/^(?!\(Pdb\)).+/gm) ?? []) expect(printed.at(-1)).toContain(answer);
    }
    expect(printed.join('')).toMatch(
      /0\.77.*0\.89.*FAIL.*segsim\.replay\(.*\(Pdb\).*[1-9]\d* voxels were added.*1 passed/s,
    );
  });

  test("runs the demo, and init's project passes its own test", () => {
    const cwd = scratch();
    expect(shell('segsim demo --out demo', cwd)).toContain('variational');
    expect(existsSync(join(cwd, 'demo/report.html'))).toBe(true);
    shell("segsim init --python && sed -i.old '/lesion/d; s/^steps.*/steps: 2/' suite.yaml", cwd);
    expect(shell('pytest', cwd, { status: 1 })).toContain('--segsim-update');
    expect(shell('pytest --segsim-update && pytest', cwd)).toMatch(/1 passed.*1 passed/s);
    expect(readFileSync(join(cwd, '.github/workflows/segsim.yml'), 'utf8')).toContain(shell('ls', wheels).trim());
  });

  test('is also built by pip from a git URL', () => {
    const [other, cwd] = [newEnvironment(), scratch()];
    other(`pip install ${quote(`git+${pathToFileURL(ROOT).href}`)}`, cwd);
    const program = 'import segsim, segsim_editor; print(segsim.measure([[[1, 1]]], [[[1, 0]]])["jaccard"])';
    expect(other(`python -c ${quote(program)}`, cwd)).toBe('0.5\n');
  });
});
