import fc from 'fast-check';
import { expect, test } from 'vitest';
import { masksOf } from '../../src/runs/trial-record.js';
import { subtract } from '../../src/volume/mask-algebra.js';
import { emptyMask, isEmpty, voxelsOf } from '../../src/volume/mask.js';
import { block, faceNeighbours, keysOf, scenes, slowComponents } from '../support/shapes.js';
import { caseOf, editorThat, trialOn, untimed } from '../support/trials.js';

const trials = fc.tuple(scenes(2, 18), fc.constantFrom('volume', 'distance'));
const areNeighbours = (a, b) => Math.max(...a.map((at, axis) => Math.abs(at - b[axis]))) === 1;

/** Calls `check` for every step of random trials with `slice-only`. */
function holdsAtEveryStep(seed, check) {
  const property = fc.asyncProperty(
    trials,
    async ([
      {
        grid,
        masks: [initial, reference],
      },
      user,
    ]) => {
      const trial = await trialOn(caseOf(initial, reference, grid), { user, steps: 6 });
      expect(trial.failure).toBeNull();
      const masks = masksOf(trial, initial);
      for (const { step, action, change } of trial.steps.slice(1)) {
        const { interaction } = action;
        const before = masks[step - 1];
        const wrong = voxelsOf(
          interaction.intent === 'add' ? subtract(reference, before) : subtract(before, reference),
        );
        const inPlane = [0, 1, 2].filter((axis) => axis !== interaction.axis);
        const inSlice = wrong.filter((voxel) => voxel[interaction.axis] === interaction.slice);
        const first = String(interaction.strokes[0].voxels[0]);
        const piece = slowComponents(inSlice, inPlane).find((part) => keysOf(part).has(first)) ?? [];
        check({ interaction, piece, inPlane, before, change });
      }
    },
  );
  return fc.assert(property, { seed, numRuns: 150 });
}

test('plausible: strokes lie in one slice and one error, and go from neighbour to neighbour', () =>
  holdsAtEveryStep(12, ({ interaction: { strokes, marks }, piece }) => {
    const inPiece = keysOf(piece);
    expect(
      [...strokes.flatMap(({ voxels }) => voxels), ...marks].filter((voxel) => !inPiece.has(String(voxel))),
    ).toEqual([]);
    for (const { voxels, closed } of strokes) {
      expect(voxels.slice(1).every((voxel, i) => areNeighbours(voxel, voxels[i]))).toBe(true);
      expect(closed).toBe(voxels.length > 2 && areNeighbours(voxels[0], voxels.at(-1)));
    }
  }));

test('sufficient: slice-only changes no correct voxel, and corrects the piece but for lone slivers', () =>
  holdsAtEveryStep(13, ({ interaction, piece, inPlane, before, change }) => {
    const [inPiece, inMask, changed] = [keysOf(piece), keysOf(voxelsOf(before)), keysOf(voxelsOf(change))];
    const valuesAround = (voxel) =>
      new Set(
        faceNeighbours(voxel, inPlane)
          .filter((other) => !inPiece.has(String(other)))
          .map((other) => inMask.has(String(other))),
      );
    const solid = piece.filter((voxel) => valuesAround(voxel).size < 2);
    const dropped = piece.filter(
      (voxel) => valuesAround(voxel).size === 2 && !solid.some((other) => areNeighbours(voxel, other)),
    );
    const isRim = (voxel) => valuesAround(voxel).has(interaction.intent === 'remove');
    const kept = dropped.length === piece.filter(isRim).length ? [] : dropped;
    expect(changed).toEqual(keysOf(piece.filter((voxel) => !kept.includes(voxel))));
  }));

test('repeatable: the same inputs give the same steps', () =>
  fc.assert(
    fc.asyncProperty(trials, async ([{ grid, masks }, user]) => {
      const again = () => trialOn(caseOf(...structuredClone(masks), grid), { user, steps: 4 });
      expect(untimed(await again())).toEqual(untimed(await again()));
    }),
    { seed: 14, numRuns: 40 },
  ));

test('blind: until the first stroke, all that an editor gets is the same for any reference', () =>
  fc.assert(
    fc.asyncProperty(scenes(3), async ({ grid, masks: [initial, ...references] }) => {
      fc.pre(references.every((reference) => !isEmpty(subtract(reference, initial))));
      const seen = [];
      for (const reference of references) {
        const open = (editorCase) => ({
          edit(mask, _, { step, undo, maskBox, maskView }) {
            seen.push(JSON.stringify([editorCase, mask, step, undo, maskBox, maskView]));
            return mask;
          },
        });
        await trialOn(caseOf(initial, reference, grid), { editor: { ...editorThat(null), open }, steps: 1 });
      }
      expect(seen).toEqual([seen[0], seen[0]]);
    }),
    { seed: 15, numRuns: 30 },
  ));

test('a wholly missing slice gets one closed stroke and one mark in its middle', async () => {
  const size = [9, 9, 1] as const;
  const { steps, stop } = await trialOn(caseOf(emptyMask(size), block(size, [2, 2, 0], [6, 6, 0])));
  const { strokes, marks } = steps[1].action.interaction;
  expect(strokes.map(({ closed, voxels }) => [closed, voxels.length])).toEqual([[true, 16]]);
  expect(marks).toEqual([[4, 4, 0]]);
  expect(stop).toBe('perfect');
});
