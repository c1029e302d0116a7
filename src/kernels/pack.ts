// Packs ragged masks that are kept for long. See src/volume/packed.ts.
import { voxelsIn } from '../volume/grid.js';
import { difference, smallChange } from '../volume/mask-algebra.js';
import type { Mask } from '../volume/mask.js';
import { bitsOf, maskOfBits, packedBytes } from '../volume/packed.js';
import { bytesAt, inWorkspace, putMask } from './workspace.js';

/** A mask with fewer runs is never packed, so that masks on small grids stay plain data. */
const FEWEST_RUNS = 2 ** 15;

const isRagged = ({ size, runs }: Mask): boolean =>
  runs.length >= 2 * FEWEST_RUNS && runs.byteLength > packedBytes(size);

/** The voxels that are in an odd number of the masks. */
const packOdd = (...masks: readonly Mask[]): Mask =>
  inWorkspace(({ reserveBits, markEnds, fillBetweenEnds }) => {
    const { size } = masks[0];
    const bits = reserveBits(voxelsIn(size));
    for (const mask of masks) inWorkspace(() => markEnds(putMask(mask), bits));
    fillBetweenEnds(bits, voxelsIn(size));
    return maskOfBits(bytesAt(bits, packedBytes(size)).slice(), size);
  });

/** The same voxels, packed where that takes less memory. */
export const packedIfRagged = (mask: Mask): Mask => (bitsOf(mask) || !isRagged(mask) ? mask : packOdd(mask));

/** The voxels in which two masks differ. Where a ragged mask has changed all over, their runs are never made. */
export function packedDifference(before: Mask, after: Mask): Mask {
  const change = isRagged(after) ? smallChange(before, after, 0.25) : difference(before, after);
  return change ? packedIfRagged(change) : packOdd(before, after);
}
