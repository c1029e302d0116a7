import fc from 'fast-check';
import { expect, test } from 'vitest';
import { erodedByBits } from '../../src/kernels/bit-erosion.js';
import { boundary } from '../../src/kernels/boundary.js';
import { components, largestOfEachSlice } from '../../src/kernels/components.js';
import { DistanceField } from '../../src/kernels/distance-field.js';
import { squaredDistanceTransform } from '../../src/kernels/distance-transform.js';
import { largestDistanceMm, NearestVoxel } from '../../src/kernels/nearest.js';
import { reslice } from '../../src/kernels/reslice.js';
import { SliceTransform } from '../../src/kernels/slice-transform.js';
import { fromDense, toDense, withBox } from '../../src/volume/dense.js';
import { offsetOf } from '../../src/volume/grid.js';
import { difference, intersect, subtract, union } from '../../src/volume/mask-algebra.js';
import { boundingBox, maskOfVoxels, slab, voxelsOf } from '../../src/volume/mask.js';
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
    // Many empty slices above it make the mask tidy, so that its runs are merged.
    const padded = boundary({ ...mask, size: [size[0], size[1], size[2] > 1 ? 1000 : 1] }, reach);
    expect([padded.runs, erodedByBits(mask, reach === 'volume', 'boundary').runs]).toEqual(
      Array(2).fill(boundary(mask, reach).runs),
    );
    const expected = slowComponents(voxelsOf(mask), [...axes]).map((voxels) => {
      const part = maskOfVoxels(voxels, size);
      return { ...part, voxels: voxels.length, boundaryVoxels: slowBoundary(part, [...axes]).length };
    });
    expect(components(mask, reach)).toEqual(expected);
  }),
);

test("a slice's largest component is the first of the largest", () =>
  holds(({ grid: { size }, masks: [mask] }) => {
    const slices = Array.from({ length: size[2] }, (_, z) => components(slab(mask, z, z), 'slice'));
    const largest = (parts) => (parts.length > 0 ? [parts.reduce((a, b) => (b.voxels > a.voxels ? b : a))] : []);
    expect(largestOfEachSlice(mask)).toEqual(slices.flatMap(largest));
  }));

test('a field gives the bits of the transform, whether it searches, transforms or looks up', () =>
  holds(({ grid: { size, spacingMm }, masks: [target, ...others] }) => {
    const transform = squaredDistanceTransform(toDense(target), size, spacingMm);
    const field = new DistanceField(target, spacingMm);
    for (const [turn, from] of [...others, maskWhere(size, () => true), ...others].entries()) {
      const found = [];
      field.measure(from, (squared) => found.push(...squared), turn !== 1);
      expect(found).toEqual(voxelsOf(from).map((voxel) => transform[offsetOf(voxel, size)]));
    }
  }, 4));

test('all three ways to a distance give the same bits, and equal a search of all voxels', () =>
  holds(({ grid: { size, spacingMm }, masks: [mask, other] }) => {
    const voxels = voxelsOf(mask);
    const transform = squaredDistanceTransform(toDense(mask), size, spacingMm);
    const slices = new SliceTransform(mask, boundingBox(mask) ?? { start: [0, 0, 0], size }, spacingMm);
    const sliced = new Float64Array(transform.length).fill(Infinity);
    for (let z = size[2] - 1; z >= 0; z--) {
      slices.write({ start: [0, 0, z], size: [size[0], size[1], 1] }, sliced.subarray(z * size[0] * size[1]));
    }
    const nearest = new NearestVoxel(mask, spacingMm);
    const wrong = allVoxels(size).filter((voxel, offset) => {
      const expected = slowDistanceMm(voxel, voxels, spacingMm);
      const found = [transform[offset], sliced[offset], nearest.squaredFrom(voxel[0], voxel[1], voxel[2])];
      return !found.every((squared) => squared === found[0] && near(Math.sqrt(squared), expected));
    });
    expect(wrong).toEqual([]);
    const [z, some] = [size[2] >> 1, slab(other, size[2] >> 1, size[2] >> 1)];
    const ofSome = new Float64Array(voxelsOf(some).length).fill(Infinity);
    slices.writeFor(some, { start: [0, 0, z], size: [size[0], size[1], 1] }, ofSome);
    expect([...ofSome]).toEqual(voxelsOf(some).map((voxel) => transform[offsetOf(voxel, size)]));
    const farthest = Math.max(1.5, ...voxelsOf(other).map((voxel) => slowDistanceMm(voxel, voxels, spacingMm)));
    expect(near(largestDistanceMm(other, nearest, 1.5), farthest)).toBe(true);
  }, 2));

test('boundaries, differences and reslicing hold for ragged and tidy rows of more than 32 voxels', () => {
  for (const size of [
    [31, 3, 2],
    [32, 1, 3],
    [64, 4, 2],
    [97, 3, 3],
  ] as const) {
    const mask = maskWhere(size, ([x, y, z]) => (y + z) % 3 === 0 || (x * x + 7 * y + z) % 11 < 5);
    const tidy = maskWhere(size, ([x, y]) => x >= y);
    for (const each of [mask, tidy]) expect(voxelsOf(erodedByBits(each, true, 'boundary'))).toEqual(slowBoundary(each));
    expect(difference(mask, tidy)).toEqual(union(subtract(mask, tidy), subtract(tidy, mask)));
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
