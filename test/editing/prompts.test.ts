// The helpers for wrappers, in TypeScript and in Python.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gestureMask, intensityWindow, VIEW_AXES, voxelInSlice } from '../../src/editing/editor.js';
import { fromDense, toDense } from '../../src/volume/dense.js';
import { VIEWS } from '../../src/volume/view.js';
import { ROOT } from '../support/cli.js';
import { hasPython, PYTHON } from '../support/needs.js';

const grid = { size: [7, 8, 9], spacing: [1, 2, 0.5] } as const;

const gesture = (kind, view, slice, voxels) => ({
  kind,
  intent: 'add',
  view,
  axis: VIEW_AXES[view][2],
  slice,
  strokes: [{ closed: kind === 'lasso', voxels, points_mm: voxels }],
  marks: [],
});

function covered(interaction, widthMm) {
  const patch = gestureMask(interaction, grid, widthMm);
  return [...toDense(fromDense(patch.data, grid.size, patch))].flatMap((value, offset) => (value ? offset : []));
}

const ring = [
  [1, 1],
  [2, 1],
  [3, 1],
  [3, 2],
  [3, 3],
  [2, 3],
  [1, 3],
  [1, 2],
].map(([x, y]) => [x, y, 4]);

test.each([
  { name: 'a click', kind: 'click', voxels: [[3, 3, 4]], widthMm: 0, expected: 1 },
  { name: 'a brush of 4 mm on pixels of 1×2 mm', kind: 'click', voxels: [[3, 3, 4]], widthMm: 4, expected: 5 + 2 },
  { name: 'that brush in a corner', kind: 'click', voxels: [[0, 0, 4]], widthMm: 4, expected: 3 + 1 },
  { name: 'a scribble in a ring', kind: 'scribble', voxels: ring, widthMm: 0, expected: 8 },
  { name: 'a lasso on that ring', kind: 'lasso', voxels: ring, widthMm: 9, expected: 9 },
  {
    name: 'a box',
    kind: 'box',
    voxels: [
      [4, 1, 4],
      [2, 2, 4],
    ],
    widthMm: 9,
    expected: 3 * 2,
  },
  {
    name: 'a box3d',
    kind: 'box3d',
    voxels: [
      [2, 1, 3],
      [4, 2, 6],
    ],
    widthMm: 0,
    expected: 3 * 2 * 4,
  },
])('$name covers $expected voxels', ({ kind, voxels, widthMm, expected }) => {
  expect(covered(gesture(kind, 'axial', 4, voxels), widthMm)).toHaveLength(expected);
});

test('a window maps its range to 0…1', () => {
  expect([...intensityWindow(Int16Array.of(-1000, -160, 40, 140, 3000), 40, 400)]).toEqual([0, 0, 0.5, 0.75, 1]);
});

test.skipIf(!hasPython('numpy'))("Python's helpers give the same", () => {
  const pixels = fc.array(fc.tuple(fc.nat(6), fc.nat(6)), { minLength: 2, maxLength: 7 });
  const kinds = fc.constantFrom('scribble', 'lasso', 'box');
  const samples = fc.sample(fc.tuple(kinds, fc.constantFrom(...VIEWS), pixels, fc.constantFrom(0, 1, 2.5, 4, 99)), {
    seed: 17,
    numRuns: 200,
  });
  const given = samples.map(([kind, view, points, widthMm]) => [
    gesture(
      kind,
      view,
      3,
      points.map((pixel) => voxelInSlice(pixel, view, 3)),
    ),
    widthMm,
  ]);
  const script = `import json, sys, numpy as np
from segsim_editor import Interaction, gesture_mask, intensity_window
masks = [gesture_mask(Interaction({"step": 1, "interaction": each}), (9, 8, 7), (0.5, 2, 1), mm) for each, mm in json.load(sys.stdin)]
print(json.dumps([[np.flatnonzero(mask).tolist() for mask in masks], intensity_window(np.uint8([0, 140, 255]), 40, 400).tolist()]))`;
  const options = { cwd: join(ROOT, 'editors/python'), input: JSON.stringify(given), encoding: 'utf8' } as const;
  const [masks, windowed] = JSON.parse(spawnSync(PYTHON, ['-c', script], options).stdout);
  expect(masks).toEqual(given.map(([interaction, widthMm]) => covered(interaction, widthMm)));
  expect(windowed).toEqual([...intensityWindow(Uint8Array.of(0, 140, 255), 40, 400)]);
});
