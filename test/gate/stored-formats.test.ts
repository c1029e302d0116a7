// A run folder and a baseline of each format version, as that version wrote them. They are never made again.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { compare } from '../../src/workflows/compare.js';
import { replay } from '../../src/workflows/replay.js';
import { ROOT, scratch } from '../support/cli.js';

test.each([1])('format %i opens, compares and replays', async (version) => {
  const [baseline, run] = ['baseline', 'run'].map((name) => join(ROOT, `test/fixtures/format-${version}`, name));
  const { findings } = await compare(baseline, run);
  expect(findings[0]).toMatchObject({ check: 'spike', case: 'a', step: 4 });

  const recorded = await replay({ run, step: 4, out: scratch() });
  expect(recorded.after!.hausdorff! - recorded.before.hausdorff!).toBe(findings[0].new);
  const again = await replay({ run: baseline, step: 4, editor: 'slice-only', out: scratch() });
  expect(again.differingVoxels).toBe(0);
});
