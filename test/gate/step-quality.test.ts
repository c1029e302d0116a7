// The three kinds of bad step, on a row of voxels that are 1 mm long.
import { expect, test } from 'vitest';
import { qualityOf } from '../../src/gate/step-quality.js';
import { plainGrid } from '../../src/volume/grid.js';
import { maskOfVoxels } from '../../src/volume/mask.js';

const grid = plainGrid([30, 3, 2], [1, 2, 5]);
const row = (xs: number[]) =>
  maskOfVoxels(
    xs.map((x) => [x, 1, 1]),
    grid.size,
  );

// The reference is 2 to 5, the mask 2 to 4 and 20, and the user has drawn on 3 and on 8.
test.each([
  { name: 'a voxel added rightly', after: [2, 3, 4, 5, 20], flaws: [] },
  { name: 'a voxel removed rightly', after: [2, 3, 4], flaws: [] },
  { name: 'no change', after: [2, 3, 4, 20], flaws: ['isIdle'] },
  { name: 'only a wrong change', after: [1, 3, 4, 20], flaws: ['isIdle'] },
  { name: 'a speck 4 mm from the reference', after: [2, 3, 4, 5, 9, 20], flaws: ['isStray'] },
  { name: 'one 3 mm from the mask', after: [2, 3, 4, 5, 20, 23], flaws: [] },
  { name: 'an earlier input that is removed', after: [2, 4, 5, 20], flaws: ['isForgetful'] },
  { name: 'one that is filled again', after: [2, 3, 4, 5, 8, 20], flaws: ['isForgetful'] },
])('$name', ({ after, flaws }) => {
  const step = { reference: row([2, 3, 4, 5]), before: row([2, 3, 4, 20]), drawn: row([3, 8]), after: row(after) };
  const quality = qualityOf(step, grid);
  expect(Object.keys(quality).filter((flaw) => quality[flaw])).toEqual(flaws);
});
