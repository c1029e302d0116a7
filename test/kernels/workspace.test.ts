import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeVolume } from '../../src/formats/write.js';
import { boundary } from '../../src/kernels/boundary.js';
import { components, largestOfEachSlice } from '../../src/kernels/components.js';
import { cornerComponents } from '../../src/kernels/corner-components.js';
import { DistanceField } from '../../src/kernels/distance-field.js';
import { intsAt, inWorkspace } from '../../src/kernels/workspace.js';
import { plainGrid } from '../../src/volume/grid.js';
import { VIEWS } from '../../src/volume/view.js';
import { CLI, expectRefusal, scratch } from '../support/cli.js';
import { block, maskWhere } from '../support/shapes.js';

test('more than 4 GB is refused, and what was reserved before is released', () => {
  const top = () => inWorkspace(({ stackTop }) => stackTop());
  const before = top();
  expect(() => inWorkspace(({ reserve }) => [reserve(100, 8), reserve(2 ** 30, 8)])).toThrow(/too large and ragged/);
  expect(top()).toBe(before);
});

test('no result depends on what earlier calls left behind, or on addresses below 2 GB', () => {
  const size = [70, 6, 5] as const;
  const mask = maskWhere(size, ([x, y, z]) => (x * x + 7 * y + z) % 11 < 5);
  function distances(denseShare: number) {
    const [found, thresholds] = [[], { partVoxels: Infinity, rowsPerVoxel: -1, rowsPerTargetVoxel: 0, denseShare }];
    const field = new DistanceField(block(size, [3, 1, 1], [40, 2, 2]), [0.7, 1, 3], thresholds);
    field.measure(mask, (squared) => found.push(...squared));
    return found;
  }
  const kernels = [
    () => boundary(mask),
    () => components(mask),
    () => cornerComponents(mask),
    ...VIEWS.map((view) => () => largestOfEachSlice(mask, view)),
    ...[0, 1].map((denseShare) => () => distances(denseShare)),
  ];
  const expected = kernels.map((kernel) => kernel());
  inWorkspace(({ reserve, stackTop }) => {
    // Pages that are never touched take no memory.
    reserve((2 ** 31 - 2048 - stackTop()) / 16, 16);
    const found = kernels.map((kernel) => {
      inWorkspace(() => intsAt(reserve(2 ** 16, 4), 2 ** 16).fill(-1));
      return kernel();
    });
    expect(found).toEqual(expected);
  });
});

test.skipIf(process.platform !== 'linux')('under a limit on addresses, the remedy that is named works', () => {
  const file = join(scratch(), 'mask.nii');
  writeVolume(file, block([9, 8, 7], [1, 1, 1], [5, 5, 5]), plainGrid([9, 8, 7]));
  const measure = (NODE_OPTIONS: string) =>
    spawnSync('sh', ['-c', 'ulimit -v 4000000 && exec "$@"', 'sh', process.execPath, CLI, 'measure', file, file], {
      env: { ...process.env, NODE_OPTIONS },
      encoding: 'utf8',
    });
  const plain = measure('');
  // A later Node may do without the reservation by itself.
  if (plain.status !== 0) expectRefusal(plain, 'ulimit -v', 'NODE_OPTIONS=--disable-wasm-trap-handler');
  expect(measure('--disable-wasm-trap-handler').stdout).toMatch(/hausdorff\s+0/);
});
