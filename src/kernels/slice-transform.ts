import type { Box } from '../volume/box.js';
import type { SpacingMm } from '../volume/grid.js';
import { forEachVoxel, type Mask } from '../volume/mask.js';
import { Envelope } from './envelope.js';

/** For up to this many voxels of a row, a look at every plane is quicker than an envelope. */
const FEW_VOXELS = 4;

/**
 * The exact distance transform of a mask, for any rectangle of any slice across z. It keeps the mask as columns along
 * z, so its memory follows the mask and not the grid. A rectangle costs O(columns + its height × the mask's width).
 */
export class SliceTransform {
  /** Each x at which the mask has voxels, and where the columns of that plane begin. */
  private readonly planeX: Int32Array;
  private readonly planeStarts: Int32Array;
  /** Each column's y, and where its voxels begin in `voxelZ`. */
  private readonly columnY: Int32Array;
  private readonly columnStarts: Int32Array;
  private readonly voxelZ: Int32Array;
  /** Each column's voxel that was nearest to the latest slice, and its squared distance in mm². */
  private readonly nearest: Int32Array;
  private readonly alongZ: Float64Array;
  private readonly alongY: Envelope;
  private readonly alongX: Envelope;
  /** For each row of a rectangle and each plane, the squared distance within that plane. */
  private inPlanes = new Float64Array(0);

  /** `box` holds the mask, which is not empty. */
  constructor(
    mask: Mask,
    { start: [x0, y0], size: [width, height] }: Box,
    private readonly spacingMm: SpacingMm,
  ) {
    const next = new Int32Array(width * height);
    forEachVoxel(mask, (x, y) => next[(x - x0) * height + y - y0]++);
    const [planeX, planeStarts, columnY, columnStarts] = [[], [0], [], [0]] as number[][];
    let voxels = 0;
    for (let x = 0; x < width; x++) {
      for (let y = 0, at = x * height; y < height; y++, at++) {
        const count = next[at];
        if (count === 0) continue;
        next[at] = voxels;
        columnY.push(y0 + y);
        columnStarts.push((voxels += count));
      }
      if (columnY.length === planeStarts.at(-1)) continue;
      planeX.push(x0 + x);
      planeStarts.push(columnY.length);
    }
    const voxelZ = (this.voxelZ = new Int32Array(voxels));
    forEachVoxel(mask, (x, y, z) => (voxelZ[next[(x - x0) * height + y - y0]++] = z));
    this.planeX = new Int32Array(planeX);
    this.planeStarts = new Int32Array(planeStarts);
    this.columnY = new Int32Array(columnY);
    this.columnStarts = new Int32Array(columnStarts);
    this.nearest = this.columnStarts.slice(0, -1);
    this.alongZ = new Float64Array(columnY.length);
    this.alongY = new Envelope(height, spacingMm[1]);
    this.alongX = new Envelope(width, spacingMm[0]);
  }

  /** Writes the squared distances in mm² from the voxels of a box that is one slice thick, x fastest. */
  write(box: Box, out: Float64Array): void {
    const [x0, width, height] = [box.start[0], box.size[0], box.size[1]];
    this.transformPlanes(box);
    for (let row = 0; row < height; row++) {
      this.alongX.set(this.planeX, 0, this.inPlanes, row * this.planeX.length, this.planeX.length);
      this.alongX.write(x0, x0 + width, out, row * width, 1);
    }
  }

  /** The same for only some voxels of such a box, one after the other. */
  writeFor({ size, runs }: Mask, box: Box, out: Float64Array): void {
    const { planeX, alongX } = this;
    const nx = size[0];
    const firstRow = box.start[1] + size[1] * box.start[2];
    this.transformPlanes(box);
    for (let i = 0, at = 0; i < runs.length;) {
      const row = (runs[i] / nx) | 0;
      const inPlanes = (row - firstRow) * planeX.length;
      let [end, voxels] = [i, 0];
      for (; end < runs.length && runs[end] < (row + 1) * nx; end += 2) voxels += runs[end + 1] - runs[end];
      if (voxels > FEW_VOXELS) alongX.set(planeX, 0, this.inPlanes, inPlanes, planeX.length);
      for (; i < end; i += 2) {
        const first = runs[i] - row * nx;
        const length = runs[i + 1] - runs[i];
        if (voxels > FEW_VOXELS) alongX.write(first, first + length, out, at, 1);
        else for (let x = 0; x < length; x++) out[at + x] = this.leastOverPlanes(first + x, inPlanes);
        at += length;
      }
    }
  }

  private leastOverPlanes(x: number, at: number): number {
    const { planeX, inPlanes } = this;
    const spacingMm = this.spacingMm[0];
    let least = Infinity;
    for (let plane = 0; plane < planeX.length; plane++) {
      const mm = (x - planeX[plane]) * spacingMm;
      const squared = mm * mm + inPlanes[at + plane];
      if (squared < least) least = squared;
    }
    return least;
  }

  private transformPlanes({ start: [, y0, z], size: [, height] }: Box): void {
    const { planeStarts, columnY, alongZ, alongY } = this;
    const planes = this.planeX.length;
    if (this.inPlanes.length < planes * height) this.inPlanes = new Float64Array(planes * height);
    this.moveTo(z);
    for (let plane = 0; plane < planes; plane++) {
      const first = planeStarts[plane];
      alongY.set(columnY, first, alongZ, first, planeStarts[plane + 1] - first);
      alongY.write(y0, y0 + height, this.inPlanes, plane, planes);
    }
  }

  private moveTo(z: number): void {
    const { columnStarts, voxelZ, nearest, alongZ } = this;
    const spacingMm = this.spacingMm[2];
    for (let column = 0; column < nearest.length; column++) {
      let at = nearest[column];
      while (at + 1 < columnStarts[column + 1] && voxelZ[at] + voxelZ[at + 1] < 2 * z) at++;
      while (at > columnStarts[column] && voxelZ[at] + voxelZ[at - 1] > 2 * z) at--;
      nearest[column] = at;
      const mm = (z - voxelZ[at]) * spacingMm;
      alongZ[column] = mm * mm;
    }
  }
}
