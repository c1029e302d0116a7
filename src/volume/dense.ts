// Between masks and flat arrays of 0 and 1. A box may reach past the grid: what lies off it is background.
import { wholeBox, type Box } from './box.js';
import { voxelsIn, type GridSize } from './grid.js';
import type { VoxelArray } from './image.js';
import { subtract, union } from './mask-algebra.js';
import { MaskBuilder, slab, type Mask } from './mask.js';

/** The voxels of a box, by default the whole grid, as 0 and 1 with x fastest. */
export function toDense(mask: Mask, box: Box = wholeBox(mask.size)): Uint8Array {
  const [nx, ny] = mask.size;
  const [x0, y0, z0] = box.start;
  const [width, height, depth] = box.size;
  const { runs } = slab(mask, z0, z0 + depth - 1);
  const data = new Uint8Array(voxelsIn(box.size));
  for (let i = 0; i < runs.length; i += 2) {
    const row = (runs[i] / nx) | 0;
    const y = (row % ny) - y0;
    if (y < 0 || y >= height) continue;
    const start = Math.max(runs[i] - row * nx - x0, 0);
    const end = Math.min(runs[i + 1] - row * nx - x0, width);
    const base = width * (y + height * (((row / ny) | 0) - z0));
    for (let x = start; x < end; x++) data[base + x] = 1;
  }
  return data;
}

/** Calls `visit` for each row of a box that lies on the grid, with the row's range of x within the box. */
function forEachRow(
  { start: [x0, y0, z0], size: [width, height, depth] }: Box,
  [nx, ny, nz]: GridSize,
  visit: (inBox: number, inGrid: number, firstX: number, endX: number) => void,
): void {
  const [firstX, endX] = [Math.max(0, -x0), Math.min(width, nx - x0)];
  if (firstX >= endX) return;
  for (let z = Math.max(0, -z0); z < Math.min(depth, nz - z0); z++) {
    for (let y = Math.max(0, -y0); y < Math.min(height, ny - y0); y++) {
      visit(width * (y + height * z), x0 + nx * (y0 + y + ny * (z0 + z)), firstX, endX);
    }
  }
}

/** The mask of the non-zero values of `data`, which covers `box`, by default the whole grid. O(box). */
export function fromDense(data: VoxelArray, size: GridSize, box: Box = wholeBox(size)): Mask {
  const builder = new MaskBuilder(size);
  // Most rows of a scan are empty, and a native comparison passes over them ten times faster than a loop.
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  const rowBytes = box.size[0] * data.BYTES_PER_ELEMENT;
  const zeros = rowBytes >= 128 ? Buffer.alloc(rowBytes) : null;
  forEachRow(box, size, (inBox, inGrid, firstX, endX) => {
    const firstByte = inBox * data.BYTES_PER_ELEMENT;
    if (zeros?.compare(bytes, firstByte, firstByte + rowBytes) === 0) return;
    for (let x = firstX; x < endX; x++) {
      if (!data[inBox + x]) continue;
      const start = x;
      while (x < endX && data[inBox + x]) x++;
      builder.add(inGrid + start, inGrid + x);
    }
  });
  return builder.finish();
}

/** The mask of every voxel of a box. */
export function boxMask(box: Box, size: GridSize): Mask {
  const builder = new MaskBuilder(size);
  forEachRow(box, size, (_, inGrid, firstX, endX) => builder.add(inGrid + firstX, inGrid + endX));
  return builder.finish();
}

/** A mask whose voxels within `box` are replaced by `data`. */
export const withBox = (mask: Mask, box: Box, data: VoxelArray): Mask =>
  union(subtract(mask, boxMask(box, mask.size)), fromDense(data, mask.size, box));
