import fc from 'fast-check';
import { expect, test } from 'vitest';
import interpolate from '../../editors/interpolate.js';
import sliceOnly from '../../editors/slice-only.js';
import { masksOf } from '../../src/runs/trial-record.js';
import { difference, subtract } from '../../src/volume/mask-algebra.js';
import { emptyMask, isEmpty, slab, voxelCount, voxelsOf } from '../../src/volume/mask.js';
import { VIEWS } from '../../src/volume/view.js';
import { scenes } from '../support/shapes.js';
import { caseOf, trialOn } from '../support/trials.js';
import { ball, centredGrid, jaccard, opened, sketchOf, solid } from './support.js';

const grid = centredGrid([44, 44, 44], [1, 1.2, 1.5]);
const BODY = ball([0, 0, 0], 13);

test.each(VIEWS)('one %s stroke takes most of a leak off', async (view) => {
  const theCase = caseOf(solid(grid, BODY, ball([10, 9, 8], 8)), solid(grid, BODY), grid);
  const trial = await trialOn(theCase, { editor: interpolate, steps: 1, defaults: { views: [view] } });
  const [before, after] = masksOf(trial, theCase.initial).map((mask) => difference(mask, theCase.reference));
  expect(voxelCount(after)).toBeLessThan(0.5 * voxelCount(before));
});

test('it fills the slices between two sketches, unless the first was undone', async () => {
  const cone = solid(grid, ([x, y, z]) => Math.hypot(x, y) < 7 + 0.2 * z);
  const outline = (slice) => sketchOf(grid, { intent: 'add', slice, strokes: [voxelsOf(slab(cone, slice, slice))] });
  const between = async (undo) => {
    const nothing = emptyMask(grid.size);
    const edit = await opened(interpolate, { grid, initial: nothing });
    const first = await edit(nothing, outline(8));
    return jaccard(slab(await edit(undo ? nothing : first, outline(21), undo), 9, 20), slab(cone, 9, 20));
  };
  expect(await between(false)).toBeGreaterThan(0.85);
  expect(await between(true)).toBeLessThan(0.6);
});

test('on any shape, it changes only what the intent allows, and in the slice just what was sketched', async () => {
  const property = fc.asyncProperty(scenes(2, 10), async ({ grid: own, masks: [initial, reference] }) => {
    fc.pre(!isEmpty(reference));
    const theCase = caseOf(initial, reference, own);
    const trial = await trialOn(theCase, { editor: interpolate, steps: 2 });
    expect(trial.failure).toBeNull();
    const [masks, plain] = [masksOf(trial, initial), await opened(sliceOnly, theCase)];
    for (const [i, { action }] of trial.steps.slice(1).entries()) {
      const [before, after, { intent, axis, slice }] = [masks[i], masks[i + 1], action.interaction];
      expect(isEmpty(intent === 'add' ? subtract(before, after) : subtract(after, before))).toBe(true);
      const beyond = voxelsOf(difference(after, await plain(before, action.interaction)));
      expect(beyond.filter((voxel) => voxel[axis] === slice)).toEqual([]);
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 20 });
});
