import { voxelsIn } from '../volume/grid.js';
import { scratchRuns, subtract } from '../volume/mask-algebra.js';
import type { Mask } from '../volume/mask.js';
import { erodedByBits } from './bit-erosion.js';

/** Which face neighbours count: all six, or the four within each slice across z. */
export type Reach = 'volume' | 'slice';

/** The voxels whose face neighbours are all in the mask. Off the grid is outside; an axis of length 1 has none. */
export const interior = (mask: Mask, reach: Reach = 'volume'): Mask =>
  isRagged(mask) ? erodedByBits(mask, reach === 'volume', 'interior') : mergedInterior(mask, reach);

/** The voxels of the mask that are not in its interior. */
export const boundary = (mask: Mask, reach: Reach = 'volume'): Mask =>
  isRagged(mask) ? erodedByBits(mask, reach === 'volume', 'boundary') : subtract(mask, mergedInterior(mask, reach));

/** Bits are quicker than runs where the grid has fewer voxels than this for each run. */
const VOXELS_PER_RUN = 48;

const isRagged = ({ size, runs }: Mask): boolean => (VOXELS_PER_RUN * runs.length) / 2 > voxelsIn(size);

/** One merge of each run with the rows before, after, below and above it. O(runs). */
function mergedInterior({ size, runs }: Mask, reach: Reach): Mask {
  const [nx, ny, nz] = size;
  const inset = nx > 1 ? 1 : 0;
  const toRow = ny > 1 ? nx : 0;
  const toSlice = nz > 1 && reach === 'volume' ? nx * ny : 0;
  const out = scratchRuns(5 * runs.length);
  const last = runs.length - 2;
  let length = 0;
  for (let i = 0, before = 0, after = 0, below = 0, above = 0; i <= last; i += 2) {
    let from = runs[i] + inset;
    const to = runs[i + 1] - inset;
    if (from >= to) continue;
    const y = ((from / nx) | 0) % ny;
    if (ny > 1 && (y === 0 || y === ny - 1)) continue;
    while (from < to) {
      while (runs[before + 1] + toRow <= from) before += 2;
      while (runs[below + 1] + toSlice <= from) below += 2;
      while (after < last && runs[after + 1] - toRow <= from) after += 2;
      while (above < last && runs[above + 1] - toSlice <= from) above += 2;
      const start = Math.max(
        from,
        runs[before] + toRow,
        runs[after] - toRow,
        runs[below] + toSlice,
        runs[above] - toSlice,
      );
      const end = Math.min(
        to,
        runs[before + 1] + toRow,
        runs[after + 1] - toRow,
        runs[below + 1] + toSlice,
        runs[above + 1] - toSlice,
      );
      if (end <= from) break;
      if (start < end) {
        out[length++] = start;
        out[length++] = end;
      }
      from = Math.max(start, end);
    }
  }
  return { size, runs: out.slice(0, length) };
}
