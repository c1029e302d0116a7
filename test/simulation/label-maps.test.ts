// Trials on label maps, in this process.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import sliceOnly from '../../editors/slice-only.js';
import { GESTURES } from '../../src/editing/contract.js';
import { measureMasks } from '../../src/measures/measure.js';
import { labelMasksOf, masksOf } from '../../src/runs/trial-record.js';
import { plainGrid } from '../../src/volume/grid.js';
import { anyLabel, mapLabels, withLabel } from '../../src/volume/label-masks.js';
import { intersect, subtract, union } from '../../src/volume/mask-algebra.js';
import { emptyMask, isEmpty, voxelCount } from '../../src/volume/mask.js';
import { block } from '../support/shapes.js';
import { caseOf, editorThat, trialOn, untimed } from '../support/trials.js';

const size = [17, 13, 9] as const;
const grid = plainGrid(size, [0.7, 1.1, 2.3]);
const none = emptyMask(size);

const labelled = (initial, reference, rest = {}) => ({
  ...caseOf(anyLabel(initial), anyLabel(reference), grid),
  labels: { names: mapLabels(reference, (_, label) => `organ ${label}`), reference, initial },
  ...rest,
});

/** Blocks that are painted one over the other. */
const painted = (labels, blocks) =>
  blocks.reduce(
    (masks, [label, first, last]) => withLabel(masks, label, union(masks.get(label), block(size, first, last))),
    new Map(labels.map((label) => [label, none])),
  );

const corner = fc.tuple(...size.map((length) => fc.nat(length - 1)));
const blocksOf = (labels, minLength) =>
  fc
    .array(fc.tuple(fc.constantFrom(...labels), corner, corner), { minLength, maxLength: 5 })
    .map((list) =>
      list.map(([label, a, b]) => [label, ...[Math.min, Math.max].map((pick) => a.map((at, i) => pick(at, b[i])))]),
    );
const labelCases = (labels) =>
  fc
    .tuple(blocksOf(labels, 0), blocksOf(labels, 2))
    .map((both) => labelled(...both.map((each) => painted(labels, each))));
const users = fc.constantFrom('volume', 'distance', 'worst-label', 'cautious');
const holds = (labels, check, userNames = users) =>
  fc.assert(fc.asyncProperty(labelCases(labels), userNames, check), { seed: 1612, numRuns: 30 });

describe('for any label map', () => {
  test('with one label, the steps equal those of a plain trial', () =>
    holds([7], async (theCase, user) => {
      const [together, plain] = [
        await trialOn(theCase, { user }),
        await trialOn({ ...theCase, labels: undefined }, { user }),
      ];
      const bare = untimed(together).map((step) => ({
        ...step,
        labels: undefined,
        collateral: undefined,
        action: step.action && { ...step.action, label: undefined },
      }));
      expect([bare, together.stop]).toEqual([untimed(plain), plain.stop]);
    }));

  test('renumbering the labels changes nothing but their numbers', () =>
    holds(
      [1, 2, 3],
      async (theCase, user) => {
        const numbers = { 1: 300, 2: 9, 3: 4 };
        const renumbered = (masks) => new Map([3, 2, 1].map((label) => [numbers[label], masks.get(label)]));
        const other = labelled(renumbered(theCase.labels.initial), renumbered(theCase.labels.reference));
        const [first, second] = [await trialOn(theCase, { user }), await trialOn(other, { user })];
        const seen = ({ steps }, numberOf) =>
          steps.map(({ action, change, measures }) => [
            numberOf(action?.label),
            action?.interaction,
            change,
            measures.dice.toFixed(12),
          ]);
        expect(seen(second, (label) => label)).toEqual(seen(first, (label) => numbers[label]));
      },
      // These two break every tie by the voxels.
      fc.constantFrom('volume', 'distance'),
    ));

  test('slice-only never makes a right voxel wrong', () =>
    holds([1, 2, 3], async (theCase, user) => {
      const trial = await trialOn(theCase, { user });
      const { initial, reference } = theCase.labels;
      const wrong = labelMasksOf(trial, initial).map((masks) =>
        anyLabel(
          mapLabels(masks, (mask, label) =>
            union(subtract(mask, reference.get(label)), subtract(reference.get(label), mask)),
          ),
        ),
      );
      expect(wrong.slice(1).map((mask, i) => voxelCount(subtract(mask, wrong[i])))).toEqual(
        wrong.slice(1).map(() => 0),
      );
      expect(trial.steps.flatMap(({ collateral }) => collateral)).toEqual([]);
    }));

  test("each label's measures equal those that are worked out afresh, and a step's are their mean", () =>
    holds([1, 2, 3], async (theCase, user) => {
      const trial = await trialOn(theCase, { user, steps: 6 });
      const keys = ['dice', 'jaccard', 'hausdorff', 'hd95', 'assd', 'nsd'] as const;
      for (const [step, masks] of labelMasksOf(trial, theCase.labels.initial).entries()) {
        expect(masksOf(trial, theCase.initial)[step]).toEqual(anyLabel(masks));
        const dices = [];
        for (const { label, measures } of trial.steps[step].labels) {
          const reference = theCase.labels.reference.get(label);
          const afresh = measureMasks(masks.get(label), reference, grid.spacingMm, keys);
          for (const key of keys)
            expect(measures[key]).toEqual(afresh[key] === null ? null : expect.closeTo(afresh[key], 9));
          if (!isEmpty(reference)) dices.push(afresh.dice);
        }
        expect(trial.steps[step].measures.dice).toBeCloseTo(dices.reduce((a, b) => a + b) / dices.length, 12);
      }
    }));
});

// A liver of 400 voxels and a gallbladder of 8 that touch. The mask lacks 100 voxels of the one and 4 of the other.
const liver = [1, [0, 0, 0], [9, 9, 3]];
const reference = painted([1, 2], [liver, [2, [10, 0, 0], [11, 1, 1]]]);
const initial = painted(
  [1, 2],
  [
    [1, [0, 0, 0], [9, 9, 2]],
    [2, [10, 0, 0], [11, 1, 0]],
  ],
);
const organs = labelled(initial, reference);
const idle = { ...editorThat(() => 'refused'), accepts: GESTURES };
const moves = ({ steps }) =>
  steps.slice(1).map(({ action }) => `${action.interaction.intent} ${action.label}: ${action.errorVoxels}`);

test('a voxel with the wrong label is to be added to the right one, and only background is removed', async () => {
  const mixedUp = painted([1, 2, 5], [liver, [1, [10, 0, 0], [12, 1, 1]], [5, [15, 12, 8], [16, 12, 8]]]);
  const trial = await trialOn(labelled(mixedUp, new Map([...reference, [5, none]])), {
    editor: idle,
    user: { error: 'largest' },
  });
  expect(moves(trial)).toEqual(['add 2: 8', 'remove 1: 4', 'remove 5: 2']);
  // The label that the reference lacks is no part of the mean.
  expect(trial.steps[0].measures.dice).toBeCloseTo((800 / 812 + 0) / 2, 12);
  expect(trial.steps[0].measures.largest_error_mm3).toBeCloseTo(8 * 0.7 * 1.1 * 2.3, 9);
});

test('worst-label goes to the small structure that volume leaves for later', async () => {
  expect(moves(await trialOn(organs, { steps: 1 }))).toEqual(['add 1: 100']);
  expect(moves(await trialOn(organs, { steps: 1, user: 'worst-label' }))).toEqual(['add 2: 4']);
});

test('what an edit takes from a neighbour is collateral damage', async () => {
  const { steps } = await trialOn(organs, { steps: 1, editor: editorThat((mask) => mask.fill(1)) });
  expect(steps[1].collateral).toEqual([{ label: 2, mm3: expect.closeTo(4 * 0.7 * 1.1 * 2.3, 9) }]);
});

test('ignored voxels are neither scored nor corrected, and the editor keeps them', async () => {
  const ignored = block(size, [13, 0, 0], [16, 12, 8]);
  const object = reference.get(1);
  const theCase = { ...caseOf(union(initial.get(1), ignored), object, grid), ignored };
  const trial = await trialOn(theCase, { editor: sliceOnly });
  expect([trial.stop, trial.steps[0].measures.jaccard, trial.steps.at(-1).measures.hausdorff]).toEqual([
    'perfect',
    0.75,
    0,
  ]);
  expect(
    intersect(
      labelMasksOf(trial, new Map([[1, theCase.initial]]))
        .at(-1)
        .get(1),
      ignored,
    ),
  ).toEqual(ignored);
});

describe('an opening', () => {
  test.each(GESTURES)('with %s adds each whole label first, even to a perfect mask', async (first) => {
    const trial = await trialOn(labelled(reference, reference), { editor: idle, user: { gesture: 'click', first } });
    expect([moves(trial), trial.stop]).toEqual([['add 1: 400', 'add 2: 8'], 'perfect']);
    expect(trial.steps[1].action.interaction.kind).toBe(first);
  });

  test('with box3d names two corners and the middle axial slice, and clicks follow', async () => {
    const theCase = caseOf(none, block(size, [2, 3, 1], [9, 7, 5]), grid);
    const { steps } = await trialOn(theCase, { editor: idle, user: { gesture: 'click', first: 'box3d' } });
    const corners = [
      [2, 3, 1],
      [9, 7, 5],
    ];
    expect(steps[1].action.interaction).toMatchObject({
      view: 'axial',
      axis: 2,
      slice: 3,
      strokes: [{ voxels: corners }],
    });
    expect(steps[2].action.interaction.kind).toBe('click');
  });

  test("by the editor's own prediction is step 0", async () => {
    const editor = {
      ...idle,
      start: true,
      open: ({ mask }) => ({ start: () => mask.fill(1, 0, size[0]), edit: () => 'refused' }),
    };
    const row = block(size, [0, 0, 0], [16, 0, 0]);
    const trial = await trialOn({ ...caseOf(none, row, grid), start: 'editor' }, { editor });
    expect([trial.stop, trial.steps.length, trial.steps[0].change]).toEqual(['perfect', 1, row]);
  });
});

test("the challenge's rounds have a box, and then a click for each label that has an error", async () => {
  const theCase = labelled(new Map([...initial, [2, reference.get(2)]]), reference);
  const { steps } = await trialOn(theCase, { editor: idle, user: { base: 'cvpr2025', first: 'box3d' }, steps: 4 });
  const seen = steps
    .slice(1)
    .map(({ action: { label, interaction }, surfaceDice }) => [
      label,
      interaction.kind,
      interaction.round,
      surfaceDice !== undefined,
    ]);
  expect(seen).toEqual([
    [1, 'box3d', { number: 0, last: false }, false],
    [2, 'box3d', { number: 0, last: true }, true],
    [1, 'click', { number: 1, last: true }, true],
    [1, 'click', { number: 2, last: true }, true],
  ]);
});
