import { expect, test } from 'vitest';
import { seededRandom } from '../../src/base/random.js';
import { fromDense } from '../../src/volume/dense.js';
import { voxelsIn } from '../../src/volume/grid.js';
import { difference } from '../../src/volume/mask-algebra.js';
import { sameMask } from '../../src/volume/mask.js';
import { bitsOf, packedDifference, packedIfRagged } from '../../src/volume/packed.js';
import { block } from '../support/shapes.js';

test.each([
  { size: [61, 53, 67], share: 0.5 },
  { size: [48, 96, 64], share: 0.8 },
  { size: [1, 401, 399], share: 0.3 },
])('noise on $size comes back from its bits', ({ size, share }) => {
  const random = seededRandom('noise', 1);
  const data = new Uint8Array(voxelsIn(size)).map(() => Number(random.uniform() < share)).fill(1, -3);
  const mask = fromDense(data, size);
  const packed = packedIfRagged(mask);
  const bits = bitsOf(packed);
  expect(data.every((value, at) => value === ((bits[at >> 3] >> (at & 7)) & 1))).toBe(true);
  expect([sameMask(packed, mask), packed.runs === packed.runs]).toEqual([true, true]);

  const flipped = (share: number) =>
    fromDense(
      data.map((value) => value ^ Number(random.uniform() < share)),
      size,
    );
  for (const [other, isPacked] of [
    [flipped(0.5), true],
    [flipped(0.001), false],
  ] as const) {
    const change = packedDifference(other, mask);
    expect([sameMask(change, difference(other, mask)), bitsOf(change) !== undefined]).toEqual([true, isPacked]);
  }
});

test('a tidy mask stays as it is', () => {
  const mask = block([9, 8, 7], [1, 1, 1], [5, 5, 5]);
  expect(packedIfRagged(mask)).toBe(mask);
});
