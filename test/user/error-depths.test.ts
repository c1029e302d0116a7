import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assessor } from '../../src/measures/assess.js';
import { errorsByDepth } from '../../src/user/choose-error.js';
import { PAPER_WEIGHTS } from '../../src/user/rating.js';
import { difference } from '../../src/volume/mask-algebra.js';
import { isEmpty, voxelsOf } from '../../src/volume/mask.js';
import { block, scenes, slowDistanceMm } from '../support/shapes.js';

test('the deepest errors, with depths kept from step to step, are those of a search of all voxels', () => {
  const dots = fc.array(fc.tuple(fc.nat(13), fc.nat(13), fc.nat(13)), { minLength: 5, maxLength: 5 });
  const property = fc.property(scenes(2, 14), dots, ({ grid, masks: [reference, initial] }, dots) => {
    const assess = assessor(reference, grid);
    let mask = initial;
    for (const dot of dots) {
      mask = difference(mask, block(grid.size, dot, dot));
      if (isEmpty(mask) || isEmpty(reference)) continue;
      const situation = assess(mask);
      const others = { add: voxelsOf(mask), remove: voxelsOf(reference) };
      const depthOf = (error) =>
        Math.max(...voxelsOf(error).map((voxel) => slowDistanceMm(voxel, others[error.intent], grid.spacingMm)));
      const deepest = situation.errors.map(depthOf).sort((a, b) => b - a);
      const found = errorsByDepth(situation.errors, situation, PAPER_WEIGHTS).map(({ rating }) => rating);
      expect(found).toEqual(deepest.slice(0, 4).map((mm) => expect.closeTo(mm, 8)));
    }
  });
  fc.assert(property, { seed: 2, numRuns: 60 });
});
