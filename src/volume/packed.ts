// Ragged masks that are kept for long, as one bit a voxel. The runs of noise take sixteen times as much.
import { voxelsIn, type GridSize } from './grid.js';
import type { Mask } from './mask.js';
import { smallChange, stepDifference } from './step-change.js';

/** A mask with fewer runs is never packed, so that masks on small grids stay plain data. */
const FEWEST_RUNS = 2 ** 15;

/** A ragged mask has changed all over if the change has more runs than this share of its own. */
const LARGE_SHARE = 0.25;

const bitsOfMasks = new WeakMap<Mask, Uint8Array>();

/** A packed mask's voxels, x fastest and the lowest bit of a byte first. Undefined for any other mask. */
export const bitsOf = (mask: Mask): Uint8Array | undefined => bitsOfMasks.get(mask);

export const packedBytes = (size: GridSize): number => Math.ceil(voxelsIn(size) / 8);

/** The runs that were unpacked last, newest first, for loops that ask again and again. They go once the thread is idle. */
let unpacked: readonly { readonly bits: Uint8Array; readonly runs: Int32Array }[] = [];
const MOST_UNPACKED = 2;

function recentRuns(bits: Uint8Array, size: GridSize): Int32Array {
  const known = unpacked.find((each) => each.bits === bits);
  if (known) return known.runs;
  if (unpacked.length === 0) setTimeout(() => (unpacked = []), 0);
  unpacked = [{ bits, runs: runsOfBits(bits, size) }, ...unpacked].slice(0, MOST_UNPACKED);
  return unpacked[0].runs;
}

/** A mask that holds only its bits, and unpacks them when its runs are asked for. */
export function maskOfBits(bits: Uint8Array, size: GridSize): Mask {
  const mask = {
    size,
    get runs(): Int32Array {
      return recentRuns(bits, size);
    },
  };
  bitsOfMasks.set(mask, bits);
  return mask;
}

const isRagged = ({ size, runs }: Mask): boolean =>
  runs.length >= 2 * FEWEST_RUNS && runs.byteLength > packedBytes(size);

/** The same voxels, packed where that takes less memory. */
export const packedIfRagged = (mask: Mask): Mask => (bitsOf(mask) || !isRagged(mask) ? mask : packedOdd(mask));

/** The voxels in which two masks differ. Where a ragged mask has changed all over, their runs are never made. */
export function packedDifference(before: Mask, after: Mask): Mask {
  const change = isRagged(after) ? smallChange(before, after, LARGE_SHARE) : stepDifference(before, after);
  return change ? packedIfRagged(change) : packedOdd(before, after);
}

/** The voxels that are in an odd number of the masks. Each end of a run flips its own bit and all later ones. */
function packedOdd(...masks: readonly Mask[]): Mask {
  const { size } = masks[0];
  const words = new Int32Array((voxelsIn(size) >> 5) + 1);
  for (const { runs } of masks) flipWithinWords(runs, words);
  for (let word = 1; word < words.length; word++) words[word] ^= words[word - 1] >> 31;
  return maskOfBits(new Uint8Array(words.buffer, 0, packedBytes(size)), size);
}

function flipWithinWords(ends: Int32Array, words: Int32Array): void {
  for (let i = 0; i < ends.length; i++) words[ends[i] >> 5] ^= -1 << ends[i];
}

export function runsOfBits(bits: Uint8Array, size: GridSize): Int32Array {
  const runs = new Int32Array(findRuns(bits, size, null));
  findRuns(bits, size, runs);
  return runs;
}

/** Counts the starts and ends of runs, and writes them to `out` where that is given. It takes 24 voxels at a time. */
function findRuns(bits: Uint8Array, size: GridSize, out: Int32Array | null): number {
  const [nx, voxels] = [size[0], voxelsIn(size)];
  const byteAt = (index: number): number => (index < bits.length ? bits[index] : 0);
  let length = 0;
  for (let rowEnd = nx; rowEnd <= voxels; rowEnd += nx) {
    for (let at = rowEnd - nx; at < rowEnd; at += 24) {
      const byte = at >> 3;
      const word =
        (byteAt(byte) | (byteAt(byte + 1) << 8) | (byteAt(byte + 2) << 16) | (byteAt(byte + 3) << 24)) >> (at & 7);
      const wanted = (1 << Math.min(24, rowEnd - at)) - 1;
      for (let flips = (word ^ ((word << 1) | (length & 1))) & wanted; flips !== 0; flips &= flips - 1, length++) {
        if (out) out[length] = at + 31 - Math.clz32(flips & -flips);
      }
    }
    if (length & 1) {
      if (out) out[length] = rowEnd;
      length++;
    }
  }
  return length;
}
