// An editor of the user's own, through the command line.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { quote, split } from 'shlex';
import { describe, expect, test } from 'vitest';
import { openRun } from '../../src/runs/open.js';
import { expectRefusal, scratch, segsim } from '../support/cli.js';
import { ENDLESS_LOOP, moduleEditor, programEditor } from '../support/editors.js';
import { hasPython, PYTHON } from '../support/needs.js';
import { isRunning, until } from '../support/processes.js';
import { expectToFit } from '../support/schemas.js';
import { study } from '../support/study.js';

const SHORTER = ['--steps', '1', '--user', 'volume', '--jobs', '1', '--no-images'];

/** Types what `init` says to type next, with flags that save time, and without the suite's lines in `leftOut`. */
function starterImproves(flags: string[], leftOut?: RegExp) {
  const parent = scratch();
  const [cd, check, run] = segsim(['init', 'my study', ...flags], { cwd: parent })
    .stdout.match(/(?<=^ {2}).+/gm)!
    .map((line) => split(line).slice(1));
  const where = { cwd: join(parent, cd[0]), env: { PATH: dirname(PYTHON) + delimiter + process.env.PATH } };
  expect(segsim(check, where)).toMatchObject({ status: 0, stdout: expect.stringContaining('keeps the contract') });
  const suite = join(where.cwd, 'suite.yaml');
  if (leftOut) writeFileSync(suite, readFileSync(suite, 'utf8').replace(leftOut, ''));
  const { status, stdout, stderr } = segsim([...run, ...SHORTER, '--json'], where);
  expect(status, stderr).toBe(0);
  const own = JSON.parse(stdout).trials.filter(({ editor }) => editor === 'my-editor');
  return own.map(({ start, final }) => final.jaccard > start.jaccard);
}

test("init's TypeScript runs as it is", () => expect(starterImproves([])).toEqual([true, true, true]));

test('init overwrites nothing, and then writes nothing', () => {
  const cwd = scratch();
  writeFileSync(join(cwd, 'editor.ts'), 'mine');
  expectRefusal(segsim(['init'], { cwd }), 'editor.ts: it exists already');
  expect([readdirSync(cwd), readFileSync(join(cwd, 'editor.ts'), 'utf8')]).toEqual([['editor.ts'], 'mine']);
});

describe.skipIf(!hasPython('numpy', 'skimage'))('Python', () => {
  test("init's Python runs as it is", () => {
    // The rest of the suite is that of the TypeScript starter.
    expect(starterImproves(['--python'], /^ +- (variational|generate: .*lesion).*\n/gm)).toEqual([true]);
  });

  test('the scikit-image example improves a mask, and a one-shot tool is run for each edit', () => {
    const cwd = scratch();
    const editors = [
      `exec:${quote(PYTHON)} -m segsim_watershed`,
      `exec:${quote(PYTHON)} -m segsim_one_shot cp {mask} {output}`,
    ];
    writeFileSync(join(cwd, 'suite.yaml'), JSON.stringify({ cases: [{ generate: { small: true } }], editors }));
    const { status, stdout, stderr } = segsim(['run', 'suite.yaml', '--steps', '3', '--json'], { cwd });
    expect(status, stderr).toBe(0);
    const [watershed, copy] = JSON.parse(stdout).trials;
    expect(watershed.final.jaccard).toBeGreaterThan(watershed.start.jaccard + 0.02);
    expect(copy).toMatchObject({ editor: 'cp', failure: null, final: copy.start });
  });
});

/** In each of these cases the editor starts a helper, prints, and then misbehaves. */
const misbehaving = (faults: string[], pids: string, otherwise: string) => `
  const fault = opened.case.slice(1);
  if (opened.seed === 2) return ${otherwise};
  const helper = require('node:child_process').spawn('sleep', ['600']);
  require('node:fs').appendFileSync(${JSON.stringify(pids)}, process.pid + ' ' + helper.pid + ' ');
  require('node:fs').writeSync(2, 'last words ' + fault);
  ${faults.map((code, i) => `if (fault === '${i}') { ${code} }`).join('\n')}`;

test.each([
  {
    kind: 'module',
    editorOf: (pids: string) =>
      moduleEditor(
        misbehaving(['process.exit(3);', 'await new Promise(() => {});', ENDLESS_LOOP, 'return 42;'], pids, 'paint()'),
        { top: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);" },
      ),
    badOutput: 'returned 42',
  },
  {
    kind: 'program',
    editorOf(pids: string) {
      const garbage = "fs.writeFileSync(request.output, 'no NRRD'); say({ type: 'done' });";
      return programEditor(
        misbehaving(['process.exit(3);', '', ENDLESS_LOOP, garbage], pids, "say({ type: 'refused' })"),
      );
    },
    badOutput: 'output cannot be used',
  },
])("a $kind's crash, hang, endless loop and bad output each end one trial", async ({ editorOf, badOutput }) => {
  const [{ cwd, at }, temporary] = [
    study({ users: ['click'], require: [{ measure: 'jaccard', at_least: 0.1 }] }),
    scratch(),
  ];
  const flags = ['--editor', editorOf(at('pids')), '--timeout', '2', '--jobs', '2', '--out', 'run'];
  const { status, stdout, stderr } = segsim(['run', 'suite.yaml', ...flags], { cwd, env: { TMPDIR: temporary } });
  expect([status, stderr]).toEqual([1, expect.stringContaining('4 trials failed')]);
  expect(stdout, 'a requirement that is met hides no failure').toContain('FAIL: 4 findings');
  const trials = [...openRun(at('run')).trials()];
  expect(trials.filter(({ seed }) => seed === 2).map(({ failure }) => failure)).toEqual(Array(4).fill(null));
  const failed = trials.filter(({ seed }) => seed === 1);
  expect(failed.map(({ stop, failure }) => [stop, failure?.message])).toEqual([
    ['editor-failed', expect.stringContaining('exited with code 3')],
    ['editor-timeout', expect.stringContaining('within 2 s')],
    ['editor-timeout', expect.stringContaining('within 2 s')],
    ['editor-failed', expect.stringContaining(badOutput)],
  ]);
  for (const i of [0, 1, 2, 3])
    expect(readFileSync(at(`run/trials/0000${2 * i}.log`), 'utf8')).toContain(`last words ${i}`);
  const pids = readFileSync(at('pids'), 'utf8').trim().split(' ').map(Number);
  expect(pids).toHaveLength(8);
  await until(() => !pids.some(isRunning));
  expect(readdirSync(temporary).filter((name) => name.startsWith('segsim-'))).toEqual([]);
  expect(existsSync(at('run/report.html'))).toBe(true);
});

test('init and replay print JSON that fits their schemas, and a warning from threads comes once', () => {
  const { cwd } = study({ users: ['click'] });
  expectToFit('init.result', JSON.parse(segsim(['init', 'new', '--python', '--json'], { cwd }).stdout));
  const editor = ['--editor', moduleEditor('return paint(voxels, 2);')];
  const { stderr } = segsim(['run', 'suite.yaml', ...editor, '--jobs', '2', '--out', 'run'], { cwd });
  expect(stderr.match(/returned several values/g)).toHaveLength(1);
  const step = ['--case', 'c0', '--seed', '1', '--step', '1', '--out', 'step', '--json'];
  expectToFit('replay.result', JSON.parse(segsim(['replay', 'run', ...step, ...editor], { cwd }).stdout));
  expectRefusal(segsim(['replay', 'run', ...step, ...editor, '--debug'], { cwd }), '--debug is for exec: editors');
});
