// The interior and the boundary of a ragged mask, worked out on 32 voxels at a time.
import { scratchRuns } from '../volume/mask-algebra.js';
import { slab, type Mask } from '../volume/mask.js';

/** Where each set bit stands for the end of a run, the bits within runs. Bit 31 tells whether a run goes on. */
export function betweenEnds(ends: number, isInside: number): number {
  let bits = ends ^ (ends << 1);
  bits ^= bits << 2;
  bits ^= bits << 4;
  bits ^= bits << 8;
  return bits ^ (bits << 16) ^ (-isInside | 0);
}

export const lowestBit = (bits: number): number => 31 - Math.clz32(bits & (-bits | 0));

/** Writes a slice as bits. Each row has `words` words, with room to spare, and an empty row lies before and after. */
function writeSlice(mask: Mask, z: number, words: number, out: Int32Array): Int32Array {
  const [[nx, ny], { runs }] = [mask.size, slab(mask, z, z)];
  out.fill(0);
  for (let i = 0, rowStart = z * nx * ny, first = words; i < runs.length; i += 2) {
    for (; runs[i] >= rowStart + nx; rowStart += nx) first += words;
    const start = runs[i] - rowStart;
    const end = runs[i + 1] - rowStart;
    out[first + (start >> 5)] ^= 1 << start;
    out[first + (end >> 5)] ^= 1 << end;
  }
  for (let word = 1; word < out.length; word++) out[word] = betweenEnds(out[word], out[word - 1] >>> 31);
  return out;
}

/** The same as `interior` or `boundary` give. O(runs + voxels ÷ 32), and holds three slices. */
export function erodedByBits(mask: Mask, reachesAcrossZ: boolean, part: 'interior' | 'boundary'): Mask {
  const [nx, ny, nz] = mask.size;
  const words = (nx >> 5) + 1;
  const [toRow, alongX, isBoundary] = [ny > 1 ? words : 0, nx > 1 ? 0 : -1, part === 'boundary' ? -1 : 0];
  const slices = [0, 1, 2].map(() => new Int32Array(words * (ny + 2)));
  const out = scratchRuns(6 * mask.runs.length);
  let length = 0;
  writeSlice(mask, 0, words, slices[0]);
  for (let z = 0; z < nz; z++) {
    const [own, next] = [slices[z % 3], writeSlice(mask, z + 1, words, slices[(z + 1) % 3])];
    const [below, above] = reachesAcrossZ && nz > 1 ? [slices[(z + 2) % 3], next] : [own, own];
    for (let y = 0, at = words; y < ny; y++) {
      for (let word = 0, before = 0; word < words; word++, at++) {
        const bits = own[at];
        const beside = (((bits << 1) | (own[at - 1] >>> 31)) & ((bits >>> 1) | (own[at + 1] << 31))) | alongX;
        const wanted = bits & ((beside & own[at - toRow] & own[at + toRow] & below[at] & above[at]) ^ isBoundary);
        const offset = 32 * word + nx * (y + ny * z);
        for (let ends = wanted ^ ((wanted << 1) | before); ends !== 0; ends &= (ends - 1) | 0) {
          out[length++] = offset + lowestBit(ends);
        }
        before = wanted >>> 31;
      }
    }
  }
  return { size: mask.size, runs: out.slice(0, length) };
}
