import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import propagate from '../../editors/propagate.js';
import sliceOnly from '../../editors/slice-only.js';
import variational from '../../editors/variational.js';
import { generateCase } from '../../src/cases/phantom.js';
import { masksOf } from '../../src/runs/trial-record.js';
import { toDense } from '../../src/volume/dense.js';
import { offsetOf, plainGrid, pointOf } from '../../src/volume/grid.js';
import { difference, intersect, subtract, union } from '../../src/volume/mask-algebra.js';
import { emptyMask, isEmpty, maskOfVoxels, slab, voxelCount, voxelsOf } from '../../src/volume/mask.js';
import { VIEW_AXES, VIEWS } from '../../src/volume/view.js';
import { allVoxels, scenes } from '../support/shapes.js';
import { caseOf, trialOn } from '../support/trials.js';
import { ball, centredGrid, jaccard, opened, scanOf, sketchOf, solid } from './support.js';

const scanned = (initial, reference, grid) => ({ ...caseOf(initial, reference, grid), image: scanOf(reference) });

async function corrected(theCase, editor, { options = {}, steps = 1, ...rest } = {}) {
  const record = await trialOn(theCase, { editor, options: { ...editor.options, ...options }, steps, ...rest });
  expect(record.failure).toBeNull();
  const actions = record.steps.slice(1).map(({ action }) => action!.interaction);
  return { masks: masksOf(record, theCase.initial), actions, jaccards: record.steps.map((s) => s.measures.jaccard!) };
}

const BODY = ball([0, 0, 0], 13);
const LEAK = ball([10, 9, 8], 8);
const grid = centredGrid([44, 44, 44], [1, 1.2, 1.5]);
const leaking = scanned(solid(grid, BODY, LEAK), solid(grid, BODY), grid);
const bitten = scanned(subtract(solid(grid, BODY), solid(grid, LEAK)), solid(grid, BODY), grid);
const lesion = generateCase('lesion', { small: true, seed: 3 });

const errorShare = ({ initial, reference }, mask) =>
  voxelCount(difference(mask, reference)) / voxelCount(difference(initial, reference));

describe.each([variational, propagate])('$name', (editor) => {
  test.each(VIEWS.flatMap((view) => [0, 1, 2].map((thick) => ({ view, thick }))))(
    'one $view stroke takes off a leak in 3D, with thick slices along axis $thick',
    async ({ view, thick }) => {
      const own = centredGrid([44, 44, 44], [0.9, 1, 1.1].with(thick, 2.5));
      const theCase = scanned(solid(own, BODY, LEAK), solid(own, BODY), own);
      const { masks } = await corrected(theCase, editor, { defaults: { views: [view] } });
      // Where the leak is an island in the sketch's slice, propagate stops as it joins the body, about half way.
      expect(errorShare(theCase, masks[1])).toBeLessThan(editor === propagate ? 0.55 : 0.35);
    },
  );

  test('one stroke fills most of a missing part, and removes nothing', async () => {
    const { masks } = await corrected(bitten, editor);
    expect(errorShare(bitten, masks[1])).toBeLessThan(0.4);
    expect(isEmpty(subtract(bitten.initial, masks[1]))).toBe(true);
  });

  test('a leak on the far side stays as it is', async () => {
    const other = solid(grid, ball([-10, -9, -8], 5));
    const { masks } = await corrected({ ...leaking, initial: union(leaking.initial, other) }, editor);
    expect(isEmpty(subtract(other, masks[1]))).toBe(true);
  });

  test('an outline in an empty mask becomes an object', async () => {
    const { masks } = await corrected({ ...leaking, initial: emptyMask(grid.size) }, editor);
    expect(jaccard(masks[1], leaking.reference)).toBeGreaterThan(0.8);
  });

  test.each([
    { name: 'an island goes', initial: solid(grid, BODY, ball([15, 15, 15], 4.5)) },
    { name: 'a cavity is filled', initial: subtract(solid(grid, BODY), solid(grid, ball([1, 2, 0], 5))) },
  ])('$name at one stroke', async ({ initial }) => {
    expect((await corrected({ ...leaking, initial }, editor)).masks[1]).toEqual(leaking.reference);
  });

  test('a greater reach changes more, and none leaves the other slices alone', async () => {
    const after = async (reach) => (await corrected(leaking, editor, { options: { reach } })).masks[1];
    const [none, half, whole] = [await after(0), await after(0.3), await after(1)];
    expect(none).toEqual((await corrected(leaking, sliceOnly)).masks[1]);
    expect(voxelCount(half)).toBeLessThan(voxelCount(none));
    expect(voxelCount(whole)).toBeLessThan(voxelCount(half));
  });

  describe('with earlier strokes', async () => {
    const { actions, masks } = await corrected(leaking, editor, { defaults: { views: ['axial'] } });
    const cut = actions[0];
    // The user has first drawn the leak's cross-section in the next slice, as a part of the object.
    const next = cut.slice + 1;
    const section = slab(subtract(leaking.initial, leaking.reference), next, next);
    const without = subtract(leaking.initial, section);
    const draw = sketchOf(grid, { intent: 'add', slice: next, strokes: [voxelsOf(section)] });
    const drawnAfter = async (options, undo = false) => {
      const edit = await opened(editor, leaking, options);
      await edit(without, draw);
      return edit(leaking.initial, cut, undo);
    };

    test('what they settled is kept', async () => {
      expect(intersect(await drawnAfter({}), section)).toEqual(section);
      expect(jaccard(intersect(masks[1], section), section)).toBeLessThan(0.2);
    });

    test('they are forgotten without memory, and after an undo', async () => {
      expect(await drawnAfter({ memory: false })).toEqual(masks[1]);
      expect(await drawnAfter({}, true)).toEqual(masks[1]);
    });

    test('a newer stroke that crosses them wins, and leaves no fin', async () => {
      const fresh = await corrected(leaking, editor, { defaults: { views: ['coronal'] } });
      const edit = await opened(editor, leaking);
      await edit(without, draw);
      const fin = subtract(await edit(leaking.initial, fresh.actions[0]), fresh.masks[1]);
      expect(voxelCount(fin)).toBeLessThan(0.05 * voxelCount(section));
    });
  });

  test('an unsteady hand keeps most of the gain, and floods nothing', async () => {
    const expert = (await corrected(lesion, editor, { steps: 5 })).jaccards;
    for (const seed of [0, 1, 2]) {
      const { jaccards } = await corrected(lesion, editor, { steps: 5, user: 'unsteady', seed });
      expect(jaccards[5] - jaccards[0]).toBeGreaterThan(0.7 * (expert[5] - expert[0]));
      jaccards.slice(1).forEach((value, i) => expect(value).toBeGreaterThan(jaccards[i] - 0.03));
    }
  });

  test.each([
    { name: 'a flip of x', order: [0, 1, 2], flipped: [true, false, false], pad: 0 },
    { name: 'a flip of y and z', order: [0, 1, 2], flipped: [false, true, true], pad: 0 },
    { name: 'a swap of x and y', order: [1, 0, 2], flipped: [false, false, false], pad: 0 },
    { name: 'a turn of all axes', order: [2, 0, 1], flipped: [true, false, false], pad: 0 },
    { name: 'padding', order: [0, 1, 2], flipped: [false, false, false], pad: 3 },
  ])('$name moves the result along', async ({ order, flipped, pad }) => {
    const { size, spacingMm } = lesion.grid;
    const moved = plainGrid(
      order.map((axis) => size[axis] + 2 * pad),
      order.map((axis) => spacingMm[axis]),
    );
    const move = (voxel) => order.map((axis, i) => pad + (flipped[i] ? size[axis] - 1 - voxel[axis] : voxel[axis]));
    const moveMask = (mask) => maskOfVoxels(voxelsOf(mask).map(move), moved.size);
    const back = (voxel) =>
      [0, 1, 2].map((axis) => {
        const at = Math.max(0, Math.min(size[axis] - 1, voxel[order.indexOf(axis)] - pad));
        return flipped[order.indexOf(axis)] ? size[axis] - 1 - at : at;
      });
    const data = Int16Array.from(allVoxels(moved.size), (voxel) => lesion.image!.data[offsetOf(back(voxel), size)]);

    const { actions, masks } = await corrected(lesion, editor, { steps: 4 });
    const edit = await opened(editor, { grid: moved, image: { size: moved.size, data }, initial: moveMask(masks[0]) });
    for (const [i, { intent, axis, strokes, marks }] of actions.entries()) {
      const view = VIEWS.find((each) => order[VIEW_AXES[each][2]] === axis);
      const lines = strokes.map(({ voxels }) => voxels.map(move));
      const slice = lines[0][0][order.indexOf(axis)];
      const sketch = sketchOf(moved, { intent, view, slice, strokes: lines, marks: marks.map(move) });
      expect(voxelsOf(difference(await edit(moveMask(masks[i]), sketch), moveMask(masks[i + 1])))).toEqual([]);
    }
  });

  test('on any shape, it changes only what the intent allows, and in the slice just what was sketched', async () => {
    const users = fc.constantFrom('volume', 'distance', 'unsteady');
    const property = fc.asyncProperty(
      scenes(2, 10),
      users,
      async ({ grid: own, masks: [initial, reference] }, user) => {
        fc.pre(!isEmpty(reference));
        const theCase = scanned(initial, reference, own);
        const { actions, masks } = await corrected(theCase, editor, { steps: 3, user });
        const plain = await opened(sliceOnly, theCase);
        for (const [i, action] of actions.entries()) {
          const [before, after] = [masks[i], masks[i + 1]];
          expect(isEmpty(action.intent === 'add' ? subtract(before, after) : subtract(after, before))).toBe(true);
          const beyond = voxelsOf(difference(after, await plain(before, action)));
          expect(beyond.filter((voxel) => voxel[action.axis] === action.slice)).toEqual([]);
        }
      },
    );
    await fc.assert(property, { seed: 31, numRuns: 40 });
  });
});

describe('variational', () => {
  test('is not changed by the unit of length', async () => {
    const tiny = {
      ...lesion,
      grid: plainGrid(
        lesion.grid.size,
        lesion.grid.spacingMm.map((mm) => mm / 1024),
      ),
    };
    const { actions, masks } = await corrected(lesion, variational);
    expect(await (await opened(variational, tiny))(lesion.initial, actions[0])).toEqual(masks[1]);
  });

  test('another seed changes few voxels', async () => {
    const [first, second] = await Promise.all(
      [0, 1].map(async (seed) => (await corrected(lesion, variational, { options: { seed } })).masks[1]),
    );
    expect(jaccard(first, second)).toBeLessThan(1);
    expect(jaccard(first, second)).toBeGreaterThan(0.97);
  });

  test.each(['volume', 'distance'])(
    'with the %s user, it does no harm to a thin structure in thick slices',
    async (user) => {
      const thick = centredGrid([20, 16, 60], [0.5, 0.5, 7.5]);
      const letterH =
        (half) =>
        ([x, y]) =>
          (Math.abs(Math.abs(x) - 3 - 0.2 * y) < half && Math.abs(y) < 4) || (Math.abs(x) < 3 && Math.abs(y) < half);
      for (const half of [0.6, 1.4]) {
        const theCase = caseOf(solid(thick, letterH(half)), solid(thick, letterH(1)), thick);
        const { jaccards } = await corrected(theCase, variational, { steps: 5, user });
        jaccards.slice(1).forEach((value, i) => expect(value).toBeGreaterThan(jaccards[i] - 0.01));
        expect(jaccards[5]).toBeGreaterThan(jaccards[0]);
      }
    },
  );

  test('a cut through the middle of a long island takes all of it, and a cut near the end of the object its tip', async () => {
    const rod = solid(grid, ([x, y, z]) => Math.hypot(x - 16, y - 16) < 4 && Math.abs(z) < 16);
    const body = solid(grid, BODY);
    const cutAt = async (mask, part, slice) => {
      const sketch = sketchOf(grid, { intent: 'remove', slice, strokes: [voxelsOf(slab(part, slice, slice))] });
      return (await opened(variational, { grid, initial: mask }))(mask, sketch);
    };
    expect(await cutAt(union(body, rod), rod, 14)).toEqual(body);
    const tipped = await cutAt(body, body, 21);
    expect([isEmpty(slab(tipped, 21, 28)), slab(tipped, 0, 16)]).toEqual([true, slab(body, 0, 16)]);
  });

  test('loses nothing on thin vessels', async () => {
    const { jaccards } = await corrected(generateCase('vessel', { shape: 'vessel', seed: 4 }), variational, {
      steps: 8,
    });
    jaccards.slice(1).forEach((value, i) => expect(value).toBeGreaterThan(jaccards[i] - 0.01));
    expect(jaccards[8]).toBeGreaterThan(jaccards[0] + 0.05);
  });
});

describe('propagate', () => {
  const rodGrid = centredGrid([60, 30, 40], [1, 1, 2]);
  const axial = { defaults: { views: ['axial'] } };
  const fromNothing = (reference, image = scanOf(reference)) => ({
    ...caseOf(emptyMask(rodGrid.size), reference, rodGrid),
    image,
  });

  test('follows a slanting rod, which no shape prior foresees', async () => {
    const rod = solid(rodGrid, ([x, y, z]) => Math.hypot(x - 0.8 * z, y) < 8 && Math.abs(z) < 11);
    const overlap = async (editor) => jaccard((await corrected(fromNothing(rod), editor, axial)).masks[1], rod);
    expect(await overlap(propagate)).toBeGreaterThan(0.9);
    expect(await overlap(variational)).toBeLessThan(0.7);
  });

  test('stops where the object ends in the image', async () => {
    const disc = solid(rodGrid, ([x, y, z]) => Math.hypot(x, y) < 10 && Math.abs(z) < 3);
    const { masks } = await corrected(fromNothing(disc), propagate, axial);
    expect(voxelsOf(masks[1]).every((voxel) => Math.abs(pointOf(voxel, rodGrid)[2]) < 3)).toBe(true);
    expect(jaccard(masks[1], disc)).toBeGreaterThan(0.95);
  });

  test('does not go on from a surplus end slice into the object', async () => {
    const upTo = (top) => solid(rodGrid, ([x, y, z]) => Math.hypot(x, y) < (z > 5 ? 9 : 13) && z > -11 && z < top);
    const blank = scanOf(emptyMask(rodGrid.size));
    const { masks } = await corrected({ ...caseOf(upTo(7), upTo(5), rodGrid), image: blank }, propagate, axial);
    expect(masks[1]).toEqual(upTo(5));
  });

  test.each([0, NaN])('survives an image that is %d throughout', async (value) => {
    const image = { size: grid.size, data: Float32Array.from(toDense(leaking.initial), () => value) };
    expect(errorShare(leaking, (await corrected({ ...leaking, image }, propagate)).masks[1])).toBeLessThan(1);
  });
});
