// Run folders and baselines as released versions wrote them. The files in test/fixtures are never made again.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { compare, merge, replay, report, testSuite } from '../../src/index.js';
import { openRun } from '../../src/runs/open.js';
import { ROOT, scratch } from '../support/cli.js';
import { rowsOf } from '../support/study.js';

const fixture = (...path: string[]) => join(ROOT, 'test/fixtures', ...path);

test('a run and a baseline of format 1 compare and replay', async () => {
  const [baseline, run] = ['baseline', 'run'].map((name) => fixture('format-1', name));
  const { findings } = await compare(baseline, run);
  expect(findings[0]).toMatchObject({ check: 'spike', case: 'a', step: 4 });

  const recorded = await replay({ run, step: 4, out: scratch() });
  expect(recorded.after!.hausdorff! - recorded.before.hausdorff!).toBe(findings[0].new);
  const again = await replay({ run: baseline, step: 4, editor: 'slice-only', out: scratch() });
  expect(again.differingVoxels).toBe(0);
});

describe('what commit 056f2c8 wrote', () => {
  const suite = fixture('056f2c8/suite.yaml');
  const gate = (baseline) => testSuite({ suite, baseline, out: scratch(), jobs: 1 });

  /** A copy of a folder, as a release would have written it that had fewer measures and settings than today's. */
  function asIfOlder(name, { measure, setting }) {
    const folder = scratch();
    cpSync(fixture('056f2c8', name), folder, { recursive: true });
    const without = (text, key) =>
      JSON.stringify(JSON.parse(text, (each, value) => (each === key ? undefined : value)));
    const manifest = join(folder, 'run.json');
    writeFileSync(manifest, without(readFileSync(manifest, 'utf8'), setting));
    for (const file of readdirSync(join(folder, 'trials')).map((each) => join(folder, 'trials', each))) {
      writeFileSync(file, gzipSync(without(gunzipSync(readFileSync(file)).toString(), measure)));
    }
    return folder;
  }

  test('is a baseline that today passes, step for step', async () => {
    expect(await gate(fixture('056f2c8/baseline'))).toMatchObject({ verdict: 'pass', cases: ['lesion', 'vessel'] });
  });

  test.each(['persistent', 'viewReward', 'toleranceMm'])(
    'passes too without a measure and the setting %s',
    async (setting) => {
      expect((await gate(asIfOlder('baseline', { measure: 'assd', setting }))).verdict).toBe('pass');
    },
  );

  test('has a measure that it lacks as unknown, and still gives a report', async () => {
    const folder = asIfOlder('run', { measure: 'nsd', setting: 'persistent' });
    const run = openRun(folder);
    expect(run.trialAt(0).steps[1].measures).toMatchObject({ nsd: null, dice: expect.any(Number) });
    expect(run.manifest.users[0]).toMatchObject({ persistent: false, first: null });
    expect(readFileSync((await report({ runs: [folder] })).report, 'utf8')).toContain('vessel');
  });

  test('is damaged without a measure that the gate rests on', async () => {
    await expect(gate(asIfOlder('baseline', { measure: 'jaccard', setting: '-' }))).rejects.toThrow(/damaged.*jaccard/);
  });

  test("are shards that merge into that commit's table", async () => {
    const { folder } = await merge(
      [1, 2].map((index) => fixture(`056f2c8/shard-${index}`)),
      { out: scratch() },
    );
    const timeless = (row) => ({ ...row, editor_ms: expect.any(String), simulator_ms: expect.any(String) });
    expect(rowsOf(folder)).toMatchObject(rowsOf(fixture('056f2c8/run')).map(timeless));
  });
});
