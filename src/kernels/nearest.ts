import type { SpacingMm } from '../volume/grid.js';
import { firstRunFrom, type Mask } from '../volume/mask.js';

// A slice's entry in the table: the extent of its voxels, and where its rows begin in `rowStarts`.
const [MIN_X, MAX_X, MIN_Y, MAX_Y, FIRST_ROW, IS_READY, FIELDS] = [0, 1, 2, 3, 4, 5, 6];

/** A search passes over 2 to this power of rows at once, where all of their voxels are too far along x. */
const BAND_BITS = 3;

/**
 * Exact distances from any voxel to a mask. A query starts from the previous answer's voxel and searches only rows
 * that could be nearer, so its cost follows the distance and never the grid. A slice is indexed when a query reaches it.
 */
export class NearestVoxel {
  /** The work that queries have done, in which a look at a slice counts as one row. */
  rowsSearched = 0;
  private readonly spacingX: number;
  private readonly spacingY: number;
  private readonly spacingZ: number;
  private readonly firstZ: number;
  private readonly lastZ: number;
  private readonly slices: Int32Array;
  /** For each row within a slice's extent, its first run in `runs`. A slice's last row is followed by its end. */
  private rowStarts = new Int32Array(0);
  private rows = 0;
  /** For each band of those rows, its least and its greatest x. */
  private bands = new Int32Array(0);
  private readonly mask: Mask;
  private foundX: number;
  private foundY: number;
  private foundZ: number;
  private earlierX: number;
  private earlierY: number;
  private earlierZ: number;

  constructor({ size, runs }: Mask, spacingMm: SpacingMm) {
    const [nx, ny] = size;
    this.mask = { size, runs };
    [this.spacingX, this.spacingY, this.spacingZ] = spacingMm;
    const firstRow = runs.length > 0 ? (runs[0] / nx) | 0 : 0;
    this.foundX = this.earlierX = runs.length > 0 ? runs[0] % nx : 0;
    this.foundY = this.earlierY = firstRow % ny;
    this.foundZ = this.earlierZ = this.firstZ = (firstRow / ny) | 0;
    this.lastZ = runs.length > 0 ? (runs[runs.length - 2] / (nx * ny)) | 0 : -1;
    this.slices = new Int32Array(FIELDS * (this.lastZ - this.firstZ + 1));
  }

  /**
   * The squared distance in mm² to the mask, or `limit` where that is less (so Infinity for an empty mask). Once the
   * distance is known to be at most `enough`, any value up to `enough` may be returned.
   */
  squaredFrom(x: number, y: number, z: number, limit = Infinity, enough = 0): number {
    const { firstZ, lastZ, spacingZ } = this;
    if (lastZ < firstZ) return limit;
    let best = Math.min(limit, this.recall(x, y, z, enough));
    let up = clamp(z, firstZ, lastZ);
    let down = up - 1;
    while (best > enough && (up <= lastZ || down >= firstZ)) {
      const slice = down < firstZ || (up <= lastZ && up - z <= z - down) ? up++ : down--;
      const acrossSquared = square((z - slice) * spacingZ);
      if (acrossSquared >= best) break;
      this.rowsSearched++;
      best = this.searchSlice(x, y, slice, acrossSquared, best);
    }
    return best;
  }

  /**
   * The squared distance to the latest answer's voxel or, unless that is `enough`, to the one before if it is nearer.
   * Queries often go back and forth between two sides of the mask.
   */
  private recall(x: number, y: number, z: number, enough: number): number {
    const { foundX, foundY, foundZ, earlierX, earlierY, earlierZ } = this;
    const toLatest = this.squaredOf(x - foundX, y - foundY, z - foundZ);
    if (toLatest <= enough) return toLatest;
    this.earlierX = foundX;
    this.earlierY = foundY;
    this.earlierZ = foundZ;
    const toEarlier = this.squaredOf(x - earlierX, y - earlierY, z - earlierZ);
    if (toEarlier >= toLatest) return toLatest;
    this.foundX = earlierX;
    this.foundY = earlierY;
    this.foundZ = earlierZ;
    return toEarlier;
  }

  private squaredOf(alongX: number, alongY: number, alongZ: number): number {
    return square(alongX * this.spacingX) + (square(alongY * this.spacingY) + square(alongZ * this.spacingZ));
  }

  /** The last x of a row that is surely within a squared distance of the voxel that the latest query found. */
  lastWithin(y: number, z: number, squared: number): number {
    const toRow = square((y - this.foundY) * this.spacingY) + square((z - this.foundZ) * this.spacingZ);
    return Math.floor(this.foundX + Math.sqrt(Math.max(squared - toRow, 0)) / this.spacingX - 1e-6);
  }

  private indexSlice(z: number, at: number): void {
    const { slices, mask } = this;
    const [[nx, ny], runs] = [mask.size, mask.runs];
    const [first, end] = [firstRunFrom(mask, z * nx * ny), firstRunFrom(mask, (z + 1) * nx * ny)];
    const minY = ((runs[first] / nx) | 0) - z * ny;
    const maxY = first < end ? ((runs[end - 2] / nx) | 0) - z * ny : minY - 1;
    const firstRow = this.rows - minY;
    const rowCount = firstRow + maxY + 2;
    if (rowCount > this.rowStarts.length) this.makeRoom(2 * rowCount);
    const { rowStarts, bands } = this;
    let [minX, maxX] = [nx, -1];
    for (let y = minY, i = first, rowStart = (z * ny + minY) * nx; y <= maxY; y++, rowStart += nx) {
      const band = 2 * ((firstRow + y) >> BAND_BITS);
      if ((firstRow + y) % (1 << BAND_BITS) === 0) bands[band] = nx;
      rowStarts[firstRow + y] = i;
      if (i === end || runs[i] >= rowStart + nx) continue;
      bands[band] = Math.min(bands[band], runs[i] - rowStart);
      while (i < end && runs[i] < rowStart + nx) i += 2;
      bands[band + 1] = Math.max(bands[band + 1], runs[i - 1] - 1 - rowStart);
      minX = Math.min(minX, bands[band]);
      maxX = Math.max(maxX, bands[band + 1]);
    }
    rowStarts[rowCount - 1] = end;
    // The next slice begins with a band of its own.
    this.rows = ((rowCount >> BAND_BITS) + 1) << BAND_BITS;
    slices.set([minX, maxX, minY, maxY, firstRow, 1], at);
  }

  private makeRoom(rows: number): void {
    const { rowStarts, bands } = this;
    (this.rowStarts = new Int32Array(rows)).set(rowStarts);
    (this.bands = new Int32Array(2 * (rows >> BAND_BITS) + 2)).set(bands);
  }

  private searchSlice(x: number, y: number, z: number, acrossSquared: number, best: number): number {
    const at = FIELDS * (z - this.firstZ);
    if (!this.slices[at + IS_READY]) this.indexSlice(z, at);
    const { slices, rowStarts, bands, spacingX, spacingY } = this;
    const { size, runs } = this.mask;
    const width = size[0];
    const minY = slices[at + MIN_Y];
    const maxY = slices[at + MAX_Y];
    if (maxY < minY) return best;
    const leastAlong = square((x - clamp(x, slices[at + MIN_X], slices[at + MAX_X])) * spacingX);
    const firstRow = slices[at + FIRST_ROW];
    const sliceStart = z * width * size[1];
    const nearestY = clamp(y, minY, maxY);
    for (let step = 1; step >= -1; step -= 2) {
      for (let row = step > 0 ? nearestY : nearestY - 1; row >= minY && row <= maxY; row += step) {
        const toRow = square((y - row) * spacingY) + acrossSquared;
        if (leastAlong + toRow >= best) break;
        this.rowsSearched++;
        const band = (firstRow + row) >> BAND_BITS;
        if (square((x - clamp(x, bands[2 * band], bands[2 * band + 1])) * spacingX) + toRow >= best) {
          row = (band << BAND_BITS) + (step > 0 ? (1 << BAND_BITS) - 1 : 0) - firstRow;
          continue;
        }
        const end = rowStarts[firstRow + row + 1];
        const rowStart = sliceStart + row * width;
        for (let i = runBefore(runs, rowStarts[firstRow + row], end, rowStart + x); i < end; i += 2) {
          const nearestX = clamp(rowStart + x, runs[i], runs[i + 1] - 1) - rowStart;
          const squared = square((x - nearestX) * spacingX) + toRow;
          if (squared < best) {
            best = squared;
            this.foundX = nearestX;
            this.foundY = row;
            this.foundZ = z;
          }
          if (nearestX >= x) break;
        }
      }
    }
    return best;
  }
}

/** In a row of many runs, skips to one that starts at most a few runs before an offset. */
function runBefore(runs: Int32Array, first: number, end: number, offset: number): number {
  while (end - first > 8) {
    const middle = ((first + end) >> 2) << 1;
    if (runs[middle] <= offset) first = middle;
    else end = middle;
  }
  return first;
}

const square = (value: number): number => value * value;
const clamp = (value: number, low: number, high: number): number => (value < low ? low : value > high ? high : value);

/** Each pass looks at this many times as many rows as the one before. */
const REFINEMENT = 8;

/**
 * The largest distance in mm from a voxel of `from` to the target, or `floorMm` where that is more. Coarse passes soon
 * come near it, and a voxel that is no farther than that from the target's latest voxel needs no search.
 */
export function largestDistanceMm({ size: [nx, ny], runs }: Mask, target: NearestVoxel, floorMm = 0): number {
  let largest = floorMm * floorMm;
  let stride = 1;
  while (2 * stride * REFINEMENT < runs.length) stride *= REFINEMENT;
  for (; stride >= 1; stride /= REFINEMENT) {
    for (let first = 0; first < runs.length;) {
      const row = (runs[first] / nx) | 0;
      const z = (row / ny) | 0;
      const y = row - z * ny;
      const rowStart = row * nx;
      let end = first + 2;
      while (end < runs.length && runs[end] < rowStart + nx) end += 2;
      const lastX = runs[end - 1] - 1 - rowStart;
      largest = Math.max(largest, target.squaredFrom(lastX, y, z, Infinity, largest));
      for (let i = first, x = runs[i] - rowStart; x < lastX;) {
        largest = Math.max(largest, target.squaredFrom(x, y, z, Infinity, largest));
        x = 1 + (x + 2 < lastX ? Math.max(x, target.lastWithin(y, z, largest)) : x);
        if (x >= lastX) break;
        while (runs[i + 1] <= rowStart + x) i += 2;
        x = Math.max(x, runs[i] - rowStart);
      }
      first += stride * (end - first);
    }
  }
  return Math.sqrt(largest);
}
