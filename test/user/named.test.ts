import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import sliceOnly from '../../editors/slice-only.js';
import { mean } from '../../src/base/summary-statistics.js';
import { SLICE_GESTURES } from '../../src/editing/contract.js';
import { figuresOf } from '../../src/runs/figures.js';
import { stepBefore } from '../../src/runs/trial-record.js';
import { USER_NAMES } from '../../src/user/named.js';
import { isOnGrid, plainGrid } from '../../src/volume/grid.js';
import { union } from '../../src/volume/mask-algebra.js';
import { emptyMask, voxelCount } from '../../src/volume/mask.js';
import { allVoxels, block, maskWhere } from '../support/shapes.js';
import { caseOf, editorThat, trialOn } from '../support/trials.js';

const size = [40, 30, 20] as const;
const ball = ([cx, cy, cz], radius) => maskWhere(size, ([x, y, z]) => Math.hypot(x - cx, y - cy, z - cz) <= radius);
const body = block(size, [1, 1, 1], [10, 20, 15]);
// Two islands to remove, of 500 and 384 voxels.
const islands = caseOf(
  [block(size, [14, 2, 3], [23, 11, 7]), block(size, [28, 14, 9], [35, 21, 14])].reduce(union, body),
  body,
);

const inputsOf = ({ steps }) => steps.slice(1).map(({ action }) => action.interaction);
const placesOf = (trial) => inputsOf(trial).map(({ view, slice }) => `${view} ${slice}`);
const idle = { ...editorThat(() => 'refused'), accepts: SLICE_GESTURES };

test('novice draws in the first slice of the error, where the expert takes its middle', async () => {
  const missing = caseOf(body, union(body, ball([25, 15, 10], 6.5)));
  expect(placesOf(await trialOn(missing, { steps: 1 }))).toEqual(['axial 10']);
  expect(placesOf(await trialOn(missing, { user: 'novice', steps: 3 }))).toEqual(['axial 4', 'axial 5', 'axial 6']);
});

describe('persistent', () => {
  const onFirstIsland = (trial) => inputsOf(trial).map(({ strokes }) => strokes[0].voxels[0][0] < 25);

  test('clears one error before it turns to the next, where the expert goes to and fro', async () => {
    const persistent = onFirstIsland(await trialOn(islands, { user: 'persistent', steps: 6 }));
    expect(persistent).toEqual([true, true, true, true, true, false]);
    expect(onFirstIsland(await trialOn(islands, { steps: 2 }))).toEqual([true, false]);
  });

  test('tries each view on an error that does not budge, and then gives it up', async () => {
    const trial = await trialOn(islands, { user: 'persistent', editor: idle });
    expect(onFirstIsland(trial)).toEqual([true, true, true, false, false, false]);
    expect(
      new Set(
        inputsOf(trial)
          .slice(0, 3)
          .map(({ view }) => view),
      ).size,
    ).toBe(3);
    expect(trial.stop).toBe('stuck');
  });
});

describe('cautious', () => {
  /** Empties the mask at the steps given, and is `slice-only` at the others. */
  const harmfulAt = (steps, seen = []) => ({
    ...sliceOnly,
    open: (editorCase) => ({
      edit(mask, interaction, context) {
        seen.push({ undo: context.undo, voxels: mask.reduce((a, b) => a + b) });
        return steps.includes(context.step)
          ? mask.fill(0)
          : sliceOnly.open(editorCase).edit(mask, interaction, context);
      },
    }),
  });

  test('takes a harmful step back, and tries another error on the earlier mask', async () => {
    const seen = [];
    const trial = await trialOn(islands, { user: 'cautious', editor: harmfulAt([1], seen), steps: 3 });
    expect(seen.map(({ undo }) => undo)).toEqual([false, true, false]);
    expect(seen[1].voxels).toBe(seen[0].voxels);
    expect(trial.steps.slice(1, 3).map(({ action }) => action.errorVoxels)).toEqual([500, 384]);
    expect(trial.steps[2].measures.jaccard).toBeGreaterThan(trial.steps[0].measures.jaccard);
  });

  test('goes back to the same mask as often as needed, and tries another view when no error is left', async () => {
    const trial = await trialOn(islands, { user: 'cautious', editor: harmfulAt([1, 2]), steps: 3 });
    expect(stepBefore(trial, 3)).toBe(0);
    expect(trial.steps[3].action.errorVoxels).toBe(500);
    expect(inputsOf(trial)[2].view).not.toBe(inputsOf(trial)[0].view);
  });
});

describe('unsteady', () => {
  // A disc of 30 mm radius that is missing in three slices, in pixels of 0.25 × 0.5 mm.
  const grid = plainGrid([300, 150, 3], [0.25, 0.5, 2]);
  const offCentreMm = ([x, y]) => Math.hypot(0.25 * (x - 150), 0.5 * (y - 75));
  const disc = caseOf(
    emptyMask(grid.size),
    maskWhere(grid.size, (voxel) => offCentreMm(voxel) <= 30),
    grid,
  );
  const firstInputs = async (user, count = 30) => {
    const options = { user, editor: idle, steps: 1, defaults: { views: ['axial'] } };
    const inputs = [];
    for (let seed = 0; seed < count; seed++) inputs.push(...inputsOf(await trialOn(disc, { ...options, seed })));
    return inputs;
  };

  test.each([1, 3])('strays by about %d mm, smoothly, and at most three times as far', async (inaccuracy) => {
    const inputs = await firstInputs({ base: 'unsteady', inaccuracy });
    const strays = inputs.map(({ strokes }) => strokes[0].voxels.map((voxel) => offCentreMm(voxel) - 29.8));
    const rms = (values) => Math.sqrt(mean(values.map((value) => value ** 2)));
    expect(rms(strays.flat()) / inaccuracy).toBeGreaterThan(0.85);
    expect(rms(strays.flat()) / inaccuracy).toBeLessThan(1.15);
    expect(Math.max(...strays.flat().map(Math.abs))).toBeLessThan(3 * inaccuracy + 1);
    // Independent errors would differ by 1.4 inaccuracies from one point to the next.
    const jumps = strays.flatMap((stroke) => stroke.slice(1).map((stray, i) => stray - stroke[i]));
    expect(rms(jumps)).toBeLessThan(0.35);
    expect(inputs.some(({ strokes }) => !strokes[0].closed)).toBe(true);
  });

  test('overshoots or stops short, and now and then takes the slice beside the best', async () => {
    const wide = [60, 20, 5] as const;
    const grown = (top) => block(wide, [15, 2, 1], [44, top, 3]);
    const options = { user: 'unsteady', editor: idle, steps: 1, defaults: { views: ['axial'] } };
    const inputs = [];
    for (let seed = 0; seed < 60; seed++) {
      inputs.push(...inputsOf(await trialOn(caseOf(grown(10), grown(15)), { ...options, seed })));
    }
    // The exact stroke ends in row 11, beside the outline.
    const endRows = inputs.map(({ strokes }) => strokes[0].voxels[0][1]);
    expect(Math.min(...endRows)).toBeLessThanOrEqual(8);
    expect(Math.max(...endRows)).toBeGreaterThanOrEqual(14);
    const slipped = inputs.filter(({ slice }) => slice !== 2).length;
    expect(slipped).toBeGreaterThan(4);
    expect(slipped).toBeLessThan(22);
  });

  test('is the expert at 0 mm', async () => {
    const exact = await trialOn(islands, { user: { base: 'unsteady', inaccuracy: 0 }, steps: 4 });
    expect(inputsOf(exact)).toEqual(inputsOf(await trialOn(islands, { steps: 4 })));
  });
});

test('mixed draws among the gestures that the editor accepts, and no others', async () => {
  const editor = { ...idle, accepts: ['click', 'lasso'] };
  const kinds = [];
  for (let seed = 0; seed < 6; seed++) {
    kinds.push(...inputsOf(await trialOn(islands, { user: 'mixed', editor, seed })).map(({ kind }) => kind));
  }
  expect(new Set(kinds)).toEqual(new Set(['click', 'lasso']));
});

test.each([
  { user: 'content', steps: 2 },
  { user: { stop_at: 0.79 }, steps: 1 },
])('$user stops as soon as it is content', async ({ user, steps }) => {
  let masks = 0;
  const trial = await trialOn(islands, { user, judge: () => ({ accepted: ++masks > 2 }) });
  expect([trial.stop, trial.steps.length - 1]).toEqual(['target-reached', steps]);
});

test('effort adds up strokes in mm, and changes of slice and view', async () => {
  const grid = plainGrid(size, [0.5, 2, 1]);
  const trial = await trialOn({ ...islands, grid }, { user: 'lasso', editor: idle });
  // Round 10 × 10 pixels, and round 8 × 8.
  const effort = {
    stroke_mm: 2 * (9 + 7) * (0.5 + 2),
    slice_changes: 1,
    view_changes: 0,
    seconds: expect.closeTo(2 * (1 + 0.7) + 0.4 + 80 * 0.02),
  };
  expect(figuresOf(trial, { steps: 20, targetJaccard: 0.9 }).effort).toEqual(effort);
});

// Published figures depend on these steps. If one changes on purpose, raise USER_RULES_VERSION.
test.each(USER_NAMES)('the steps of %s are pinned', async (user) => {
  const cut = (radius) => ball([15, 14, 9], radius);
  const reference = union(cut(7.3), ball([22, 17, 11], 4.6));
  const initial = [ball([7, 9, 8], 5.2), ball([33, 6, 4], 2.1)].reduce(union, cut(6.1));
  // It changes the voxels drawn and those around them, which is sometimes too many.
  const brush = editorThat((mask, { strokes, intent }, { maskView }) => {
    for (const [x, y, z] of strokes.flatMap(({ voxels }) => voxels)) {
      for (const [dx, dy, dz] of allVoxels([3, 3, 3])) {
        const voxel = [x + dx - 1, y + dy - 1, z + dz - 1];
        if (isOnGrid(voxel, size)) maskView.set(...voxel, Number(intent === 'add'));
      }
    }
    return mask;
  });
  const theCase = caseOf(initial, reference, plainGrid(size, [0.8, 0.8, 1.5]));
  const judge = ({ mask }) => ({ accepted: voxelCount(mask) < 0.9 * voxelCount(initial) });
  const trial = await trialOn(theCase, {
    user,
    editor: { ...brush, accepts: SLICE_GESTURES },
    steps: 8,
    seed: 7,
    judge,
  });
  const steps = trial.steps.slice(1).map(({ action: { undo, interaction } }) => {
    const { kind, intent, view, slice, strokes, marks } = interaction;
    const drawing = JSON.stringify([strokes.map(({ closed, voxels }) => [closed, voxels]), marks]);
    const hash = createHash('sha256').update(drawing).digest('hex').slice(0, 8);
    return `${undo ? 'undo, ' : ''}${kind} ${intent} ${view} ${slice} ${hash}`;
  });
  expect(steps).toMatchSnapshot();
});
