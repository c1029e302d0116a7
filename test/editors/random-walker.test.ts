import fc from 'fast-check';
import { Matrix, solve } from 'ml-matrix';
import { expect, test } from 'vitest';
import randomWalker from '../../editors/random-walker.js';
import { forEachEdge, latticeOn } from '../../editors/random-walker/lattice.js';
import { CHANGE, edgeWeights, FREE, KEEP, walk } from '../../editors/random-walker/walk.js';
import { seededRandom } from '../../src/base/random.js';
import { generateCase } from '../../src/cases/phantom.js';
import { masksOf } from '../../src/runs/trial-record.js';
import { interactionOf } from '../../src/user/gestures/interaction.js';
import { wholeBox } from '../../src/volume/box.js';
import { toDense } from '../../src/volume/dense.js';
import { offsetOf, plainGrid, voxelAt } from '../../src/volume/grid.js';
import { intersect, subtract, union } from '../../src/volume/mask-algebra.js';
import { emptyMask, hasOffset, isEmpty, maskOfVoxels, voxelCount, voxelsOf } from '../../src/volume/mask.js';
import { maskWhere, scenes } from '../support/shapes.js';
import { caseOf, trialOn } from '../support/trials.js';
import { opened } from './support.js';

test('the walk gives the solution of the linear system', () => {
  const random = seededRandom('walk');
  const lattice = latticeOn(wholeBox([5, 4, 3]), [0.7, 1, 2.5]);
  const values = () => Float64Array.from({ length: lattice.cells }, () => random.uniform());
  const edges = edgeWeights(lattice, [values()], 1);
  const seeds = Uint8Array.from(values(), (value) => (value < 0.1 ? CHANGE : value < 0.2 ? KEEP : FREE));
  const prior = { chances: values(), weight: 0.05 };
  const system = Matrix.eye(lattice.cells).mul(prior.weight);
  const add = (row, column, weight) => system.set(row, column, system.get(row, column) + weight);
  edges.forEach((weights, axis) =>
    forEachEdge(lattice, axis, (a, b) => {
      for (const [from, to] of [
        [a, b],
        [b, a],
      ]) {
        add(from, from, weights[a]);
        add(from, to, -weights[a]);
      }
    }),
  );
  seeds.forEach((seed, cell) => seed !== FREE && system.setRow(cell, Matrix.eye(lattice.cells).getRow(cell)));
  const known = [...seeds].map((seed, cell) => (seed === FREE ? prior.weight * prior.chances[cell] : seed));
  const expected = solve(system, Matrix.columnVector(known)).getColumn(0);
  walk(lattice, edges, seeds, prior).forEach((chance, cell) => expect(chance).toBeCloseTo(expected[cell], 2));
});

/** A bright egg in noise, in voxels of 1 × 1 × 2 mm over `scale`. */
function eggCase(scale = 1) {
  const size = [40 * scale, 36 * scale, 16 * scale] as const;
  const within = ([cx, cy, cz], [a, b, c]) =>
    maskWhere(size, ([x, y, z]) => Math.hypot((x / scale - cx) / a, (y / scale - cy) / b, (z / scale - cz) / c) <= 1);
  const reference = within([18, 17, 8], [10, 8, 4]);
  const random = seededRandom('egg');
  const data = Float32Array.from(toDense(reference), (inside) => 100 * inside + 10 * random.normal());
  const grid = plainGrid(size, [1 / scale, 1 / scale, 2 / scale]);
  return { ...caseOf(emptyMask(size), reference, grid), image: { size, data }, within };
}

const finalJaccard = ({ steps }) => steps.at(-1).measures.jaccard;

test.each(['click', 'scribble', 'box', 'lasso', 'box3d'])('a %s finds a clear object from nothing', async (user) => {
  expect(finalJaccard(await trialOn(eggCase(), { user, editor: randomWalker, steps: 2 }))).toBeGreaterThan(0.9);
});

test.each(['click', 'box3d'])('a %s finds an object that only the second channel shows', async (user) => {
  const egg = eggCase();
  const { size } = egg.grid;
  const cross = union(egg.within([18, 17, 8], [14, 4, 4]), egg.within([18, 17, 8], [4, 13, 4]));
  const random = seededRandom('channels');
  const scan = (contrast) => ({
    size,
    data: Float32Array.from(toDense(cross), (inside) => contrast * (inside + 0.1 * random.normal())),
  });
  const noise = { size, data: Float32Array.from(toDense(cross), () => 1000 * random.normal()) };
  const alone = { ...egg, reference: cross, image: noise };
  const channels = [noise, scan(1)].map((image, i) => ({ name: `channel-${i}`, image }));
  const [one, both] = await Promise.all(
    [alone, { ...alone, channels }].map((theCase) => trialOn(theCase, { user, editor: randomWalker, steps: 1 })),
  );
  expect(finalJaccard(both)).toBeGreaterThan(finalJaccard(one) + 0.15);
});

test('on cells of several voxels it finds the object too', async () => {
  const trial = await trialOn(eggCase(3), { user: 'lasso', editor: randomWalker, steps: 1, options: { reach: 2 } });
  expect(finalJaccard(trial)).toBeGreaterThan(0.85);
});

test.each(['click', 'scribble', 'box', 'lasso', 'box3d'])(
  'a %s removes a leak in 3D, and leaves another alone',
  async (user) => {
    const egg = eggCase();
    const [leak, other] = [egg.within([30, 17, 8], [6, 5, 2.5]), egg.within([6, 17, 8], [3, 3, 1.5])];
    const initial = [leak, other].reduce(union, egg.reference);
    const trial = await trialOn({ ...egg, initial }, { user, editor: randomWalker, steps: 1 });
    const after = masksOf(trial, initial)[1];
    expect(voxelCount(intersect(after, subtract(leak, egg.reference)))).toBeLessThan(0.1 * voxelCount(leak));
    expect(isEmpty(subtract(union(egg.reference, other), after))).toBe(true);
  },
);

test.each(['box', 'box3d'])(
  'a %s round a mask that is too large all round trims it, and does not delete it',
  async (user) => {
    const egg = eggCase();
    const initial = egg.within([18, 17, 8], [13, 11, 5.5]);
    const trial = await trialOn({ ...egg, initial }, { user, editor: randomWalker, steps: 1 });
    expect(finalJaccard(trial)).toBeGreaterThan(trial.steps[0].measures.jaccard + 0.1);
  },
);

function click(intent, voxel, grid) {
  const drawing = { strokes: [{ closed: false, voxels: [voxel] }], marks: [] };
  return interactionOf({ kind: 'click', intent, view: 'axial', slice: voxel[2] }, drawing, grid);
}

test('it respects an earlier click of the other intent, unless that was undone', async () => {
  const { grid, image, reference: mask } = eggCase();
  const isSpared = async (undo) => {
    const edit = await opened(randomWalker, { grid, image, initial: mask });
    await edit(mask, click('add', [21, 17, 8], grid));
    return hasOffset(await edit(mask, click('remove', [23, 17, 8], grid), undo), offsetOf([21, 17, 8], grid.size));
  };
  expect([await isSpared(false), await isSpared(true)]).toEqual([true, false]);
});

test('a mirrored case gets the mirrored result', async () => {
  const { grid, image, initial, reference } = generateCase('lesion', { small: true });
  const { size } = grid;
  const mirror = ([x, y, z]) => [size[0] - 1 - x, y, z];
  const mirrorMask = (mask) => maskOfVoxels(voxelsOf(mask).map(mirror), size);
  const editedBy = async (data, mask, voxel) => {
    const edit = await opened(randomWalker, { grid, image: { size, data }, initial: mask });
    return edit(mask, click('add', voxel, grid));
  };
  const trial = await trialOn(caseOf(intersect(initial, reference), reference, grid), {
    user: 'click',
    editor: randomWalker,
    steps: 1,
  });
  const [voxel] = trial.steps[1].action.interaction.strokes[0].voxels;
  const mirrored = image.data.map((_, at) => image.data[offsetOf(mirror(voxelAt(at, size)), size)]);
  const edited = await editedBy(image.data, initial, voxel);
  expect(voxelCount(edited)).toBeGreaterThan(voxelCount(initial) + 10);
  expect(await editedBy(mirrored, mirrorMask(initial), mirror(voxel))).toEqual(mirrorMask(edited));
});

test.each([[[81, 80, 77]], [[200, 133, 40]]])(
  'coarse cells of a box of %j follow a flip and a swap of axes',
  (size) => {
    const { layers, cells, size: counts } = latticeOn({ start: [0, 0, 0], size }, [1, 1, 2.5]);
    expect(cells).toBeLessThanOrEqual(100_000);
    layers.forEach((along, axis) => expect(along.toReversed().map((layer) => counts[axis] - 1 - layer)).toEqual(along));
    const swapped = latticeOn({ start: [0, 0, 0], size: size.toReversed() }, [2.5, 1, 1]);
    expect(swapped.layers.toReversed()).toEqual(layers);
  },
);

test('it improves a generated lesion under every gesture', async () => {
  const trial = await trialOn(generateCase('lesion', { small: true }), {
    user: 'mixed',
    editor: randomWalker,
    steps: 5,
  });
  expect(finalJaccard(trial)).toBeGreaterThan(trial.steps[0].measures.jaccard + 0.05);
});

test('on any masks, with a useless image or none, an edit changes voxels only as intended', async () => {
  const fill = fc.constantFrom(null, 0, NaN, Infinity);
  const property = fc.asyncProperty(scenes(2), fill, async ({ grid, masks: [initial, reference] }, value) => {
    fc.pre(!isEmpty(reference));
    const image = value === null ? null : { size: grid.size, data: Float32Array.from(toDense(initial), () => value) };
    const user = { gesture: randomWalker.accepts, inaccuracy: 1 };
    const trial = await trialOn(
      { ...caseOf(initial, reference, grid), image },
      { user, editor: randomWalker, steps: 4 },
    );
    expect(trial.failure).toBeNull();
    const masks = masksOf(trial, initial);
    trial.steps.slice(1).forEach(({ action }, before) => {
      const [from, to] = action.interaction.intent === 'add' ? [before, before + 1] : [before + 1, before];
      expect(isEmpty(subtract(masks[from], masks[to]))).toBe(true);
    });
  });
  await fc.assert(property, { seed: 606, numRuns: 60 });
});
