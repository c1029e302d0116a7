// The ways that only masks of very many runs take.
import { expect, test } from 'vitest';
import { pack, unpack } from '../../reports/page/packing.js';
import { received, toSend } from '../../src/editing/sent-masks.js';
import { errorFinder } from '../../src/measures/error-tracker.js';
import { fromDense } from '../../src/volume/dense.js';
import { voxelsIn } from '../../src/volume/grid.js';
import { difference, intersect, subtract } from '../../src/volume/mask-algebra.js';
import { sameMask, voxelCount, type Mask } from '../../src/volume/mask.js';
import { bitsOf, maskOfBits, packedIfRagged } from '../../src/volume/packed.js';
import { block } from '../support/shapes.js';

const size = [256, 100, 50] as const;
/** Every other plane across x, which makes 640,000 runs but only 128 components. */
const planes = (parity: number) =>
  fromDense(
    new Uint8Array(voxelsIn(size)).map((_, offset) => (offset ^ parity) & 1),
    size,
  );
const [odd, even] = [planes(0), planes(1)];
const cube = block(size, [10, 10, 10], [19, 19, 19]);

test('a long result outlasts later set operations', () => {
  const results = [subtract(odd, cube), intersect(odd, cube), subtract(even, odd), difference(even, cube)];
  expect(results.map(voxelCount)).toEqual([639_500, 500, 640_000, 640_000]);
  expect(sameMask(difference(results[0], results[1]), odd)).toBe(true);
});

test('errors are right after the last ones were forgotten to free their memory', () => {
  const findErrors = errorFinder(cube);
  const summary = (errors) => errors.map(({ intent, first, voxels }) => [intent, first, voxels]);
  for (const mask of [odd, even, subtract(even, block(size, [0, 50, 0], [0, 50, 49])), cube]) {
    expect(summary(findErrors(mask))).toEqual(summary(errorFinder(cube)(mask)));
  }
});

test("a ragged mask travels to a module's process as bits", () => {
  const sent = structuredClone(
    toSend(
      new Map([
        [1, odd],
        [2, cube],
      ]),
    ),
  );
  expect([...sent.values()].map((mask) => 'bits' in mask)).toEqual([true, false]);
  const masks = received(sent);
  expect([sameMask(masks.get(1), odd), sameMask(masks.get(2), cube)]).toEqual([true, true]);
});

test('a page gets a packed mask as bits, also where a Buffer holds them', () => {
  const mask = maskOfBits(Buffer.from(bitsOf(packedIfRagged(odd))), size);
  const bytes = Buffer.concat(pack({ mask }));
  expect(bytes.length).toBeLessThan(voxelsIn(size) / 7);
  expect(sameMask((unpack(bytes) as { mask: Mask }).mask, odd)).toBe(true);
});
