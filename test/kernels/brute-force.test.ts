import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { boundary, interior } from '../../src/kernels/boundary.js';
import { components, largestOfEachSlice } from '../../src/kernels/components.js';
import { DistanceField } from '../../src/kernels/distance-field.js';
import { squaredDistanceTransform } from '../../src/kernels/distance-transform.js';
import { largestDistanceMm, NearestVoxel } from '../../src/kernels/nearest.js';
import { reslice } from '../../src/kernels/reslice.js';
import { fromDense, toDense, withBox } from '../../src/volume/dense.js';
import { offsetOf } from '../../src/volume/grid.js';
import { difference, intersect, subtract, union } from '../../src/volume/mask-algebra.js';
import { maskOfVoxels, slab, voxelsOf } from '../../src/volume/mask.js';
import { inViewOrder, VIEWS } from '../../src/volume/view.js';
import {
  allVoxels,
  keysOf,
  maskWhere,
  scenes,
  slowBoundary,
  slowComponents,
  slowDistanceMm,
} from '../support/shapes.js';

const holds = (check, count = 1) => fc.assert(fc.property(scenes(count), check), { seed: 4021, numRuns: 120 });
const near = (actual: number, expected: number) => actual === expected || Math.abs(actual - expected) < 1e-9;

test('set operations equal those on single voxels', () =>
  holds(({ grid: { size }, masks: [a, b] }) => {
    const [inA, inB] = [a, b].map((mask) => keysOf(voxelsOf(mask)));
    const where = (rule) => maskWhere(size, (voxel) => rule(inA.has(String(voxel)), inB.has(String(voxel))));
    expect(union(a, b)).toEqual(where((p, q) => p || q));
    expect(intersect(a, b)).toEqual(where((p, q) => p && q));
    expect(subtract(a, b)).toEqual(where((p, q) => p && !q));
    expect(difference(a, b)).toEqual(where((p, q) => p !== q));
  }, 2));

test('a box that reaches past the grid carries the voxels within it', () =>
  holds(({ grid: { size }, masks: [a, b] }) => {
    const box = { start: [-1, 1, -2], size: [5, 20, 6] } as const;
    const inBox = ([x, y, z]) => x < 4 && y >= 1 && z < 4;
    const expected = [...voxelsOf(a).filter((voxel) => !inBox(voxel)), ...voxelsOf(b).filter(inBox)];
    expect(withBox(a, box, toDense(b, box))).toEqual(maskOfVoxels(expected, size));
    expect(fromDense(toDense(a), size)).toEqual(a);
  }, 2));

test.each([
  { reach: 'volume', axes: [0, 1, 2] },
  { reach: 'slice', axes: [0, 1] },
] as const)('boundaries and components within a $reach equal a search of neighbours', ({ reach, axes }) =>
  holds(({ grid: { size }, masks: [mask] }) => {
    expect(voxelsOf(boundary(mask, reach))).toEqual(slowBoundary(mask, [...axes]));
    expect(interior(mask, reach)).toEqual(subtract(mask, boundary(mask, reach)));
    const expected = slowComponents(voxelsOf(mask), [...axes]).map((voxels) => {
      const part = maskOfVoxels(voxels, size);
      return { ...part, voxels: voxels.length, boundaryVoxels: slowBoundary(part, [...axes]).length };
    });
    expect(components(mask, reach)).toEqual(expected);
  }),
);

test.each(VIEWS)('the largest component of a %s slice is the first of the largest', (view) =>
  holds(({ masks: [mask] }) => {
    const resliced = reslice(mask, view);
    const slices = Array.from({ length: resliced.size[2] }, (_, z) => components(slab(resliced, z, z), 'slice'));
    const largest = (parts) => (parts.length > 0 ? [parts.reduce((a, b) => (b.voxels > a.voxels ? b : a))] : []);
    expect(largestOfEachSlice(mask, view)).toEqual(slices.flatMap(largest));
  }),
);

const NO_SEARCH = { rowsPerVoxel: -1, rowsPerTargetVoxel: 0 };
const FIELD_METHODS = {
  'as it chooses': undefined,
  'by searching': { partVoxels: 50, rowsPerVoxel: Infinity, rowsPerTargetVoxel: 0, denseShare: 1 },
  'by halving the voxels': { ...NO_SEARCH, partVoxels: Infinity, denseShare: 1 },
  'by halving the box': { ...NO_SEARCH, partVoxels: Infinity, denseShare: 0 },
  'in small parts': { ...NO_SEARCH, partVoxels: 40, denseShare: 0.4 },
};

function expectBitsOfTransform(target, from, spacingMm, thresholds) {
  const transform = squaredDistanceTransform(toDense(target), target.size, spacingMm);
  const found = [];
  new DistanceField(target, spacingMm, thresholds).measure(from, (squared) => found.push(...squared));
  expect(found).toEqual(voxelsOf(from).map((voxel) => transform[offsetOf(voxel, target.size)]));
}

describe.each(Object.entries(FIELD_METHODS))('a field that measures %s', (_, thresholds) => {
  test('gives the bits of the transform', () =>
    holds(({ grid: { size, spacingMm }, masks: [target, from] }) => {
      for (const each of [from, maskWhere(size, () => true)])
        expectBitsOfTransform(target, each, spacingMm, thresholds);
    }, 2));

  test('gives them within and far from a ball, where many candidates tie or nearly do', () => {
    const size = [150, 21, 17] as const;
    const shell = boundary(maskWhere(size, ([x, y, z]) => Math.hypot(x - 10, y - 10, z - 8) < 8));
    const from = maskWhere(size, ([x, y, z]) => x < 20 || (x + y * z) % 7 === 0);
    for (const spacingMm of [
      [1, 1, 1],
      [0.7, 0.7000001, 2.1],
      [50, 0.003, 0.003],
    ]) {
      expectBitsOfTransform(shell, from, spacingMm, thresholds);
    }
  });
});

test('the transform and the search give the same bits, and equal a look at all voxels', () =>
  holds(({ grid: { size, spacingMm }, masks: [mask, other] }) => {
    const voxels = voxelsOf(mask);
    const transform = squaredDistanceTransform(toDense(mask), size, spacingMm);
    const nearest = new NearestVoxel(mask, spacingMm);
    const wrong = allVoxels(size).filter(
      (voxel, offset) =>
        nearest.squaredFrom(voxel[0], voxel[1], voxel[2]) !== transform[offset] ||
        !near(Math.sqrt(transform[offset]), slowDistanceMm(voxel, voxels, spacingMm)),
    );
    expect(wrong).toEqual([]);
    const farthest = Math.max(1.5, ...voxelsOf(other).map((voxel) => slowDistanceMm(voxel, voxels, spacingMm)));
    expect(near(largestDistanceMm(other, nearest, 1.5), farthest)).toBe(true);
  }, 2));

test.each([63, 64, 65, 128, 200])('the kernels hold for ragged and tidy rows of %i voxels', (nx) => {
  const size = [nx, 4, 3] as const;
  const ragged = maskWhere(size, ([x, y, z]) => (y + z) % 3 === 0 || (x * x + 7 * y + z) % 11 < 5);
  const tidy = maskWhere(size, ([x, y]) => x >= 30 * y);
  expect(difference(ragged, tidy)).toEqual(union(subtract(ragged, tidy), subtract(tidy, ragged)));
  for (const mask of [ragged, tidy]) {
    expect(voxelsOf(boundary(mask))).toEqual(slowBoundary(mask));
    const moved = voxelsOf(mask).map((voxel) => inViewOrder(voxel, 'sagittal'));
    expect(reslice(mask, 'sagittal')).toEqual(maskOfVoxels(moved, inViewOrder(size, 'sagittal')));
  }
});

test('reslicing moves every voxel to its place in the view', () =>
  holds(({ grid: { size }, masks: [mask] }) => {
    for (const view of VIEWS) {
      const moved = voxelsOf(mask).map((voxel) => inViewOrder(voxel, view));
      expect(reslice(mask, view)).toEqual(maskOfVoxels(moved, inViewOrder(size, view)));
    }
  }));
