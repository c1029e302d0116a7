import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeVolume } from '../../src/formats/write.js';
import { inWorkspace } from '../../src/kernels/workspace.js';
import { plainGrid } from '../../src/volume/grid.js';
import { CLI, expectRefusal, scratch } from '../support/cli.js';
import { block } from '../support/shapes.js';

test('more than 4 GB is refused, and what was reserved before is released', () => {
  const top = () => inWorkspace(({ stackTop }) => stackTop());
  const before = top();
  expect(() => inWorkspace(({ reserve }) => [reserve(100, 8), reserve(2 ** 30, 8)])).toThrow(/too large and ragged/);
  expect(top()).toBe(before);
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
