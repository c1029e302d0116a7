import { boxBetween, type Box } from './box.js';
import { offsetOf, type GridSize, type Voxel } from './grid.js';

/**
 * A set of voxels as runs along x, so that its cost follows the object's surface and not the grid. `runs` holds
 * pairs of offsets (first voxel, one past the last) in rising order. A run stays in one row, and is as long as it
 * can be, so equal sets have equal runs. A mask never changes.
 */
export interface Mask {
  readonly size: GridSize;
  readonly runs: Int32Array;
}

/** Collects runs in order of their starts, and joins those that touch or overlap within a row. */
export class MaskBuilder {
  private runs: Int32Array;
  private length = 0;

  constructor(
    private readonly size: GridSize,
    expectedRuns = 8,
  ) {
    this.runs = new Int32Array(2 * Math.max(expectedRuns, 1));
  }

  add(start: number, end: number): void {
    const lastEnd = this.length > 0 ? this.runs[this.length - 1] : -1;
    if (start < lastEnd || (start === lastEnd && start % this.size[0] !== 0)) {
      if (end > lastEnd) this.runs[this.length - 1] = end;
      return;
    }
    if (this.length === this.runs.length) {
      const grown = new Int32Array(2 * this.length);
      grown.set(this.runs);
      this.runs = grown;
    }
    this.runs[this.length++] = start;
    this.runs[this.length++] = end;
  }

  finish(): Mask {
    return { size: this.size, runs: this.runs.slice(0, this.length) };
  }
}

export const emptyMask = (size: GridSize): Mask => ({ size, runs: new Int32Array(0) });

export const isEmpty = (mask: Mask): boolean => mask.runs.length === 0;

/** The voxels of the runs from index `first` up to `end`. */
export function voxelsOfRuns(runs: Int32Array, first: number, end: number): number {
  let count = 0;
  for (let i = first; i < end; i += 2) count += runs[i + 1] - runs[i];
  return count;
}

export const voxelCount = ({ runs }: Mask): number => voxelsOfRuns(runs, 0, runs.length);

export function sameMask({ runs: p }: Mask, { runs: q }: Mask): boolean {
  if (p.length !== q.length) return false;
  for (let i = 0; i < p.length; i++) if (p[i] !== q[i]) return false;
  return true;
}

/** The index in `runs` of the first run that ends after `offset`. O(log runs). */
export function firstRunFrom({ runs }: Mask, offset: number): number {
  let low = 0;
  let high = runs.length >> 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (runs[2 * middle + 1] > offset) high = middle;
    else low = middle + 1;
  }
  return 2 * low;
}

/** Whether the voxel at an offset belongs to the mask. O(log runs). */
export function hasOffset(mask: Mask, offset: number): boolean {
  const run = firstRunFrom(mask, offset);
  return run < mask.runs.length && mask.runs[run] <= offset;
}

/** The mask of some voxels of the grid, given in any order. */
export function maskOfVoxels(voxels: readonly Voxel[], size: GridSize): Mask {
  const builder = new MaskBuilder(size);
  const offsets = Int32Array.from(voxels, (voxel) => offsetOf(voxel, size)).sort();
  for (const offset of offsets) builder.add(offset, offset + 1);
  return builder.finish();
}

/** Every voxel, x fastest. For small masks: it makes an array per voxel. */
export function voxelsOf(mask: Mask): Voxel[] {
  const voxels: Voxel[] = [];
  forEachVoxel(mask, (x, y, z) => voxels.push([x, y, z]));
  return voxels;
}

/** The smallest box that holds the mask; null for an empty one. O(runs). */
export function boundingBox({ size: [nx, ny], runs }: Mask): Box | null {
  if (runs.length === 0) return null;
  let [x0, y0, x1, y1] = [nx, ny, 0, 0];
  for (let i = 0; i < runs.length;) {
    const row = (runs[i] / nx) | 0;
    x0 = Math.min(x0, runs[i] - row * nx);
    while (i < runs.length && runs[i] < (row + 1) * nx) i += 2;
    x1 = Math.max(x1, runs[i - 1] - 1 - row * nx);
    y0 = Math.min(y0, row % ny);
    y1 = Math.max(y1, row % ny);
  }
  const sliceOf = (offset: number): number => Math.floor(offset / (nx * ny));
  return boxBetween([x0, y0, sliceOf(runs[0])], [x1, y1, sliceOf(runs[runs.length - 2])]);
}

/** The part of a mask from slice `firstZ` to `lastZ`. O(log runs), and shares the mask's memory. */
export function slab(mask: Mask, firstZ: number, lastZ: number): Mask {
  const area = mask.size[0] * mask.size[1];
  const runs = mask.runs.subarray(firstRunFrom(mask, firstZ * area), firstRunFrom(mask, (lastZ + 1) * area));
  return { size: mask.size, runs };
}

/** The part of a mask in the rows that pass through a box on the grid. O(slices × log runs + its own runs). */
export function rowsThrough(mask: Mask, { start: [, y0, z0], size: [, height, depth] }: Box): Mask {
  const [nx, ny] = mask.size;
  const rows = new MaskBuilder(mask.size);
  for (let z = z0; z < z0 + depth; z++) {
    const [first, end] = [nx * (y0 + ny * z), nx * (y0 + height + ny * z)];
    for (let i = firstRunFrom(mask, first); i < mask.runs.length && mask.runs[i] < end; i += 2) {
      rows.add(mask.runs[i], mask.runs[i + 1]);
    }
  }
  return rows.finish();
}

/** Calls `visit` for every voxel, x fastest. */
export function forEachVoxel({ size: [nx, ny], runs }: Mask, visit: (x: number, y: number, z: number) => void): void {
  for (let i = 0; i < runs.length; i += 2) {
    const row = (runs[i] / nx) | 0;
    const z = (row / ny) | 0;
    for (let x = runs[i] - row * nx, end = runs[i + 1] - row * nx; x < end; x++) visit(x, row - z * ny, z);
  }
}
