import fc from 'fast-check';
import { expect, test } from 'vitest';
import { range } from '../../src/base/collections.js';
import { seededRandom } from '../../src/base/random.js';
import { mean, median } from '../../src/base/summary-statistics.js';
import { SLICE_GESTURES } from '../../src/editing/contract.js';
import { assessor } from '../../src/measures/assess.js';
import { createUser, resolveUser } from '../../src/user/named.js';
import { isOnGrid, plainGrid } from '../../src/volume/grid.js';
import { union } from '../../src/volume/mask-algebra.js';
import { emptyMask, isEmpty } from '../../src/volume/mask.js';
import { block, maskWhere, scenes } from '../support/shapes.js';
import { caseOf, editorThat, trialOn } from '../support/trials.js';

const human = await createUser(resolveUser('human'));
const grid = plainGrid([90, 70, 1]);
const RADIUS = 25;
const depthOf = ([x, y]) => RADIUS - Math.hypot(x - 45, y - 35);
const disc = maskWhere(grid.size, (voxel) => depthOf(voxel) > 0);

function firstMoves(kind, reference, mask, count = 200) {
  const situation = assessor(reference, grid)(mask);
  return range(count).map((seed) => human.start({ random: seededRandom(seed), accepts: [kind] })(situation));
}

const clickDepths = (reference, mask) =>
  firstMoves('click', reference, mask).map(({ interaction }) => depthOf(interaction.strokes[0].voxels[0]));

test("its clicks lie within people's quartiles of depth, and those on an error sometimes miss", () => {
  // A disc's mean depth is a third of its radius.
  const ratioOf = (depths) => median(depths) / (RADIUS / 3);
  const [first, onExcess] = [clickDepths(disc, emptyMask(grid.size)), clickDepths(emptyMask(grid.size), disc)];
  expect(Math.abs(ratioOf(first) - 1.93)).toBeLessThan(0.19);
  expect(Math.min(...first)).toBeGreaterThan(0);
  expect(Math.abs(ratioOf(onExcess) - 1.66)).toBeLessThan(0.23);
  expect(Math.abs(mean(onExcess.map((depth) => Number(depth <= 0))) - 0.06)).toBeLessThan(0.04);
});

test("its scribbles on a disc have people's length, strokes and greatest depth", () => {
  const scribbles = firstMoves('scribble', disc, emptyMask(grid.size), 60).map(
    ({ interaction }) => interaction.strokes,
  );
  const pixels = scribbles.map((strokes) => strokes.flatMap(({ voxels }) => voxels));
  expect(Math.abs(median(pixels.map(({ length }) => length / (2 * RADIUS))) - 1.9)).toBeLessThan(0.6);
  expect(median(scribbles.map(({ length }) => length))).toBe(2);
  expect(median(pixels.map((line) => Math.max(...line.map(depthOf)) / RADIUS))).toBeGreaterThan(0.86);
});

test('it takes an error with the chance of its share of the wrong voxels', () => {
  const errors = union(block(grid.size, [0, 0, 0], [29, 9, 0]), block(grid.size, [0, 20, 0], [9, 29, 0]));
  const sizes = firstMoves('box', errors, emptyMask(grid.size)).map(({ errorVoxels }) => errorVoxels);
  const [larger, smaller] = [Math.max(...sizes), Math.min(...sizes)];
  expect(Math.abs(mean(sizes.map((size) => Number(size === larger))) - larger / (larger + smaller))).toBeLessThan(0.08);
});

test('on any masks it makes only accepted gestures, on the grid, in one slice, and scribbles without gaps', async () => {
  const accepted = fc.subarray([...SLICE_GESTURES], { minLength: 1 });
  const property = fc.asyncProperty(
    scenes(2),
    accepted,
    async ({ grid: own, masks: [initial, reference] }, accepts) => {
      fc.pre(!isEmpty(reference));
      const editor = { ...editorThat(() => 'refused'), accepts };
      const { steps } = await trialOn(caseOf(initial, reference, own), { user: 'human', editor, steps: 3 });
      for (const { kind, axis, slice, strokes } of steps.slice(1).map(({ action }) => action.interaction)) {
        expect(accepts).toContain(kind);
        for (const { voxels } of strokes) {
          expect(voxels.every((voxel) => isOnGrid(voxel, own.size) && voxel[axis] === slice)).toBe(true);
          const gaps = voxels.slice(1).filter((voxel, i) => voxel.some((at, a) => Math.abs(at - voxels[i][a]) > 1));
          if (kind === 'scribble') expect(gaps).toEqual([]);
        }
      }
    },
  );
  await fc.assert(property, { seed: 22, numRuns: 60 });
});
