import fc from 'fast-check';
import { expect, test } from 'vitest';
import { largestPart } from '../../reports/run/largest-part.js';
import { components } from '../../src/kernels/components.js';
import { scenes } from '../support/shapes.js';

test("the page's largest part is the first of the largest components", () =>
  fc.assert(
    fc.property(scenes(1), ({ masks: [mask] }) => {
      const [expected] = components(mask).sort((a, b) => b.voxels - a.voxels);
      expect([...largestPart(mask).runs]).toEqual([...(expected?.runs ?? [])]);
    }),
    { seed: 811, numRuns: 100 },
  ));
