import { describe, expect, test } from 'vitest';
import sliceOnly from '../../editors/slice-only.js';
import { range } from '../../src/base/collections.js';
import { withMarks } from '../../src/user/marks.js';
import { plainGrid } from '../../src/volume/grid.js';
import { difference } from '../../src/volume/mask-algebra.js';
import { emptyMask, voxelCount } from '../../src/volume/mask.js';
import { VIEWS, voxelInSlice } from '../../src/volume/view.js';
import { opened, sketchOf } from '../editors/support.js';
import { maskWhere } from '../support/shapes.js';

const grid = plainGrid([50, 46, 42], [1, 0.8, 1.2]);
const cube = maskWhere(grid.size, (voxel) => voxel.every((at) => at >= 10 && at < 30));

/** The pixels of straight lines through some corners. */
const through = (...corners) =>
  corners.slice(1).flatMap(([u, v], i) => {
    const [du, dv] = [u - corners[i][0], v - corners[i][1]];
    return range(Math.abs(du + dv) + 1).map((k) => [
      corners[i][0] + k * Math.sign(du),
      corners[i][1] + k * Math.sign(dv),
    ]);
  });

describe.each(VIEWS)('in the %s view', (view) => {
  test.each([
    { name: 'a cut across the mask', intent: 'remove', pixels: through([25, 7], [25, 33]), changed: 5 * 20 },
    {
      name: 'a bow on the mask',
      intent: 'add',
      pixels: through([28, 12], [36, 12], [36, 21], [28, 21]),
      changed: 7 * 10,
    },
    {
      name: 'a bow that stops short',
      intent: 'add',
      pixels: through([32, 12], [36, 12], [36, 21], [28, 21]),
      changed: 7 * 10,
    },
    {
      name: 'a ring in an empty mask',
      mask: emptyMask(grid.size),
      intent: 'add',
      pixels: through([5, 5], [14, 5], [14, 14], [5, 14], [5, 6]),
      changed: 10 * 10,
    },
  ])('$name changes all that it cuts off', async ({ mask = cube, intent, pixels, changed }) => {
    const strokes = [pixels.map((pixel) => voxelInSlice(pixel, view, 20))];
    const sketch = withMarks(sketchOf(grid, { intent, view, slice: 20, strokes }), mask, grid);
    const edit = await opened(sliceOnly, { grid, initial: mask });
    expect(voxelCount(difference(await edit(mask, sketch), mask))).toBe(changed);
  });
});
