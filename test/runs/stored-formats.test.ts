// Run folders and baselines as released versions wrote them. The files in test/fixtures are never made again.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { Ajv } from 'ajv';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { compare, merge, replay, report, run, testSuite } from '../../src/index.js';
import { RUN_FORMAT } from '../../src/runs/manifest.js';
import { openRun } from '../../src/runs/open.js';
import * as format1 from '../../src/runs/stored/format-1.js';
import * as format2 from '../../src/runs/stored/format-2.js';
import { ROOT, scratch } from '../support/cli.js';
import { rowsOf } from '../support/study.js';

const fixture = (...path: string[]) => join(ROOT, 'test/fixtures', ...path);

test('a run and a baseline of format 1 compare and replay', async () => {
  const [baseline, old] = ['baseline', 'run'].map((name) => fixture('format-1', name));
  const { findings } = await compare(baseline, old);
  expect(findings[0]).toMatchObject({ check: 'spike', case: 'a', step: 4 });

  const recorded = await replay({ run: old, step: 4, out: scratch() });
  expect(recorded.after!.hausdorff! - recorded.before.hausdorff!).toBe(findings[0].new);
  const again = await replay({ run: baseline, step: 4, editor: 'slice-only', out: scratch() });
  expect(again.differingVoxels).toBe(0);
});

describe('what commit 056f2c8 wrote', () => {
  const suite = fixture('056f2c8/suite.yaml');
  const gate = (baseline) => testSuite({ suite, baseline, out: scratch(), jobs: 1, expect: 'same' });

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
    const old = openRun(folder);
    expect(old.trialAt(0).steps[1].measures).toMatchObject({ nsd: null, dice: expect.any(Number) });
    expect(old.manifest.users[0]).toMatchObject({ persistent: false, first: null });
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

describe('format 2', () => {
  const suite = fixture('format-2/suite.yaml');

  test('has a baseline that today passes, step for step, and a run that replays', async () => {
    const baseline = fixture('format-2/baseline');
    expect((await testSuite({ suite, baseline, out: scratch(), jobs: 1, expect: 'same' })).verdict).toBe('pass');
    const step = { case: 'organs', user: 'worst-label', step: 3 };
    const again = await replay({ ...step, run: fixture('format-2/run'), editor: 'slice-only', out: scratch() });
    expect(again.differingVoxels).toBe(0);
  });

  test('names every field that is written today, by shards too', async () => {
    const shards = [];
    for (const index of [1, 2])
      shards.push((await run({ suite, out: scratch(), jobs: 1, shard: { index, count: 2 } })).folder);
    const { folder } = await merge(shards, { out: scratch() });
    const labels = (each) => readFileSync(join(each, 'labels.csv'), 'utf8');
    expect(labels(folder)).toBe(labels(fixture('format-2/run')));

    const unpacked = (name) =>
      readdirSync(join(folder, name)).map((file) =>
        JSON.parse(gunzipSync(readFileSync(join(folder, name, file))).toString()),
      );
    const written = {
      manifest: JSON.parse(readFileSync(join(folder, 'run.json'), 'utf8')),
      masks: unpacked('cases'),
      trials: unpacked('trials'),
    };
    const closed = (_, value) =>
      JSON.stringify(value?.additionalProperties) === '{}' ? { ...value, additionalProperties: false } : value;
    const validate = new Ajv({ strict: false }).compile(JSON.parse(schemaTextOf(format2), closed));
    validate(written);
    expect([written.manifest.format, validate.errors]).toEqual([RUN_FORMAT, null]);
  });
});

function schemaTextOf({ manifest, masks, trial }) {
  const files = z.object({ manifest, masks: z.array(masks), trials: z.array(trial) });
  return `${JSON.stringify(z.toJSONSchema(files, { io: 'input', target: 'draft-7', unrepresentable: 'any' }))}\n`;
}

test.each([format1, format2].map((format, index) => ({ format, version: index + 1 })))(
  'the schema of format $version is frozen',
  ({ format, version }) =>
    expect(schemaTextOf(format)).toMatchFileSnapshot(fixture(`run-format-${version}.schema.json`)),
);
