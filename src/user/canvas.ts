import { components } from '../kernels/components.js';
import { squaredDistanceTransform } from '../kernels/distance-transform.js';
import { growBox, wholeBox } from '../volume/box.js';
import { fromDense, toDense } from '../volume/dense.js';
import { isOnGrid, type SpacingMm, type Voxel } from '../volume/grid.js';
import { boundingBox, type Mask } from '../volume/mask.js';
import { inViewOrder, pixelOf, voxelInSlice } from '../volume/view.js';
import type { Piece } from './pieces.js';

/** The part of a slice around a piece, with a margin of one pixel. A cell is a pixel's place in its flat arrays. */
export interface Canvas {
  readonly width: number;
  readonly height: number;
  readonly spacingMm: SpacingMm;
  readonly inPiece: Uint8Array;
  /** The current mask, which is 0 off the grid. */
  readonly inMask: Uint8Array;
  voxelOf(cell: number): Voxel;
  /** -1 for a voxel of the slice that lies off the canvas. */
  cellOf(voxel: Voxel): number;
  /** The margin may lie off the grid. */
  isOnGrid(cell: number): boolean;
}

export function canvasAround({ view, slice, pixels }: Piece, mask: Mask, spacingMm: SpacingMm): Canvas {
  const box = growBox(boundingBox(pixels) ?? wholeBox(pixels.size), [1, 1, 0]);
  const [[u0, v0], [width, height]] = [box.start, box.size];
  const [nx, ny, nz] = voxelInSlice([width, height], view, 1);
  const voxelOf = (cell: number): Voxel =>
    voxelInSlice([u0 + (cell % width), v0 + Math.floor(cell / width)], view, slice);
  return {
    width,
    height,
    spacingMm: inViewOrder(spacingMm, view),
    inPiece: toDense(pixels, box),
    inMask: toDense(mask, { start: voxelInSlice([u0, v0], view, slice), size: [nx, ny, nz] }),
    voxelOf,
    cellOf(voxel) {
      const [u, v] = [pixelOf(voxel, view)[0] - u0, pixelOf(voxel, view)[1] - v0];
      return u < 0 || v < 0 || u >= width || v >= height ? -1 : u + width * v;
    },
    isOnGrid: (cell) => isOnGrid(voxelOf(cell), mask.size),
  };
}

/** Each cell's squared distance in mm² to the nearest cell that is not set. */
export function squaredDepthsIn(set: Uint8Array, { width, height, spacingMm }: Canvas): Float64Array {
  const outside = new Uint8Array(set.length);
  for (let cell = 0; cell < set.length; cell++) outside[cell] = set[cell] ^ 1;
  return squaredDistanceTransform(outside, [width, height, 1], spacingMm);
}

/** For each 4-connected region of the set cells, the cell farthest from its outside; of equal ones, the first. */
export function deepestCells(set: Uint8Array, canvas: Canvas): number[] {
  const squared = squaredDepthsIn(set, canvas);
  return components(fromDense(set, [canvas.width, canvas.height, 1])).map(({ runs }) => {
    let deepest = runs[0];
    for (let i = 0; i < runs.length; i += 2) {
      for (let cell = runs[i]; cell < runs[i + 1]; cell++) if (squared[cell] > squared[deepest] + 1e-9) deepest = cell;
    }
    return deepest;
  });
}
