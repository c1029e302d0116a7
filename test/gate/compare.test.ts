import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { compare } from '../../src/workflows/compare.js';
import { run } from '../../src/workflows/run.js';
import { expectRefusal, segsim } from '../support/cli.js';
import { expectToFit } from '../support/schemas.js';
import { repository } from './support.js';

let cwd: string;
const at = (name: string) => join(cwd, name);
const editor = (name: string, fault: string) => ({ name, spec: at('tool.mjs'), options: { fault } });

beforeAll(async () => {
  cwd = repository();
  const runs = {
    base: [editor('old', 'none')],
    blob: [editor('new', 'blob')],
    empty: [editor('new', 'empty')],
    both: [editor('old', 'none'), editor('new', 'none')],
    mixed: [editor('new', 'blob'), editor('third', 'none')],
  };
  for (const [name, editors] of Object.entries(runs))
    await run({ suite: at('suite.yaml'), editors, out: at(name), jobs: 1 });
});

test('the text gives the verdict, then each finding with its place, values and command', () => {
  const { status, stdout } = segsim(['compare', 'base', 'blob', '--report', 'both.html'], { cwd });
  expect(status).toBe(1);
  expect(stdout).toMatch(/^FAIL: /);
  expect(stdout).toMatch(/spike: b c, editor new, user volume, seed 0, step 4\n {2}hausdorff rose by \d+\.\d\d mm/);
  expect(stdout).toContain(
    "segsim replay blob --case 'b c' --user volume --seed 0 --trial-editor new --step 4 --out segsim-replay",
  );
  expect(existsSync(at('both.html'))).toBe(true);
});

test('a drift that two cases cannot prove ends without a verdict', () => {
  const { status, stdout } = segsim(['compare', 'base', 'blob', '--margin', 'spike_mm=99', '--json'], { cwd });
  const { verdict, findings } = JSON.parse(stdout);
  expectToFit('compare.result', JSON.parse(stdout));
  expect([status, verdict]).toEqual([3, 'unsure']);
  expect(findings).toContainEqual(
    expect.objectContaining({ check: 'drift', measure: 'hausdorff', case: null, step: null }),
  );
});

test('a mended fault is an improvement', async () => {
  const { verdict, improvements } = await compare(at('blob'), at('base'));
  expect(verdict).toBe('pass');
  expect(improvements).toMatchObject(['a', 'b c'].map((name) => ({ check: 'spike', case: name, step: 4 })));
});

test('several editors pair up by name', async () => {
  const { findings, notes } = await compare(at('both'), at('mixed'));
  expect(findings.slice(0, 2)).toMatchObject([
    { check: 'missing', editor: 'old' },
    { check: 'spike', editor: 'new' },
  ]);
  expect(notes).toContain('New editors, not judged: third.');
});

test('an unfinished run is refused', () => {
  cpSync(at('base'), at('cut'), { recursive: true });
  rmSync(at('cut/trials/00001.json.gz'));
  expectRefusal(segsim(['compare', 'base', 'cut'], { cwd }), 'only 1 of its 2 trials', '--resume');
});

test("a learned oracle judges each last mask beside the base's", async () => {
  const byOracle = async (base: string, next: string) => {
    const { findings } = await compare(at(base), at(next), { oracle: 'paper', warn: () => {} });
    return findings.filter(({ check }) => check === 'oracle').map(({ outcome, step }) => [outcome, step]);
  };
  expect(await byOracle('base', 'both')).toEqual([]);
  expect(await byOracle('base', 'empty')).toEqual([
    ['fail', 6],
    ['fail', 6],
  ]);
  // The new masks are nearer to the reference, so it is the base's that are in doubt.
  expect(await byOracle('empty', 'base')).toEqual([
    ['unsure', 6],
    ['unsure', 6],
  ]);
});
