import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cellAreasMm2 } from '../../src/kernels/cell-areas.js';
import { surfaceDice } from '../../src/measures/surface-dice.js';
import { isEmpty, voxelsOf } from '../../src/volume/mask.js';
import { allVoxels, drawn, keysOf, scenes, slowDistanceMm } from '../support/shapes.js';

const [ROOT_2, ROOT_3] = [Math.SQRT2, Math.sqrt(3)];

test.each([
  { name: 'a corner', corners: [0], expected: ROOT_3 / 8 },
  { name: 'an edge', corners: [0, 1], expected: ROOT_2 / 2 },
  { name: 'three corners of a face', corners: [0, 1, 2], expected: 1 / 2 + (3 * ROOT_3) / 8 },
  { name: 'a corner and its neighbours', corners: [0, 1, 2, 4], expected: (3 * ROOT_3) / 4 },
  { name: 'a zigzag', corners: [0, 1, 3, 7], expected: ROOT_2 / 2 + ROOT_3 / 2 },
  { name: 'all but two opposite corners of a face', corners: [1, 2, 4, 5, 6, 7], expected: ROOT_3 / 4 },
  { name: 'a face across z', corners: [0, 1, 2, 3], spacingMm: [2, 3, 5], expected: 6 },
  { name: 'a face across x', corners: [0, 2, 4, 6], spacingMm: [2, 3, 5], expected: 15 },
])('the surface around $name', ({ corners, spacingMm = [1, 1, 1], expected }) => {
  const code = corners.reduce((bits, corner) => bits | (1 << corner), 0);
  expect(cellAreasMm2(spacingMm)[code]).toBeCloseTo(expected, 12);
});

test('a 2D mask has a contour', () => {
  // They share the two left corners, each √2/2 long, and the cells above and below the first pixel's right edge.
  const expected = (2 * ROOT_2 + ROOT_2 + 2) / (4 * ROOT_2 + 2);
  expect(surfaceDice(drawn(['#.', '..']), drawn(['##', '..']), [1, 1, 7], 0)).toBeCloseTo(expected, 12);
});

test('the surface Dice equals its definition, cell by cell', () => {
  const property = fc.property(scenes(2, 8), fc.constantFrom(0, 0.9, 2.1), ({ grid, masks }, toleranceMm) => {
    fc.pre(!masks.some(isEmpty));
    const areasMm2 = cellAreasMm2(grid.spacingMm);
    const steps = grid.size.map((length) => Number(length > 1));
    const surfaces = masks.map((mask) => {
      const inside = keysOf(voxelsOf(mask));
      return allVoxels(grid.size.map((length, axis) => length + steps[axis]))
        .map((cell) => {
          const voxels = allVoxels([2, 2, 2]).map((corner) =>
            cell.map((at, axis) => at + (corner[axis] - 1) * steps[axis]),
          );
          return {
            cell,
            area: areasMm2[voxels.reduce((bits, voxel, i) => bits | (+inside.has(String(voxel)) << i), 0)],
          };
        })
        .filter(({ area }) => area > 0);
    });
    const areaOf = (elements) => elements.reduce((total, { area }) => total + area, 0);
    const near = surfaces.flatMap((own, side) => {
      const others = surfaces[1 - side].map(({ cell }) => cell);
      return own.filter(({ cell }) => slowDistanceMm(cell, others, grid.spacingMm) <= toleranceMm);
    });
    expect(surfaceDice(masks[0], masks[1], grid.spacingMm, toleranceMm)).toBeCloseTo(
      areaOf(near) / areaOf(surfaces.flat()),
      10,
    );
  });
  fc.assert(property, { seed: 2021, numRuns: 50 });
});
