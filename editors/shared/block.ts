// The part of the mask around a sketch, turned so that the sketch's slices lie across its third axis.
import { boxAround, growBox, inViewOrder, voxelInSlice } from 'segsim/editor';
import type { Box, GridSize, Intent, Patch, SpacingMm, View, Voxel } from 'segsim/editor';
import { patchOf } from './patch.js';

/** Three values in a view's order of axes. */
export type Uvw = readonly [u: number, v: number, across: number];

export const perAxis = (valueOf: (axis: number) => number): [number, number, number] => [
  valueOf(0),
  valueOf(1),
  valueOf(2),
];

/** A sketch that has been read, and the mask that it was drawn on. */
export interface Correction {
  readonly mask: Uint8Array;
  readonly size: GridSize;
  readonly spacing: SpacingMm;
  readonly view: View;
  readonly intent: Intent;
  /** The voxels that the sketch changes in its slice; at least one. */
  readonly region: readonly Voxel[];
}

/** A margin shrinks until the block has no more cells than this, which bounds the time and memory of an edit. */
const MAX_CELLS = 2 ** 23;

/** Cells are numbered with u fastest. A block may reach off the grid, where all is background. */
export class Block implements Box {
  readonly start: Uvw;
  readonly size: Uvw;
  readonly spacingMm: Uvw;
  /** The steps from a cell to the next along each axis. */
  readonly strides: Uvw;
  /** The share of the margin asked for that there was room for. */
  readonly marginShare: number;
  /** 1 where the mask does not have the intended value yet. */
  readonly changeable: Uint8Array;
  /** The cells that the sketch changes in its slice. */
  readonly region: readonly number[];
  /** The sketch's slice, which is the block's middle one. */
  readonly slice: number;

  constructor(
    private readonly correction: Correction,
    marginMm: Uvw,
  ) {
    const { view, region, spacing } = correction;
    this.spacingMm = inViewOrder(spacing, view);
    const core = boxAround(region.map((voxel) => inViewOrder(voxel, view)));
    const grown = (share: number): Box =>
      growBox(
        core,
        perAxis((axis) => Math.ceil((share * marginMm[axis]) / this.spacingMm[axis] - 1e-9) + 2),
      );
    let share = 1;
    while (share > 1e-9 && grown(share).size.reduce((product, n) => product * n) > MAX_CELLS) share *= 0.9;
    ({ start: this.start, size: this.size } = grown(share));
    this.marginShare = share;
    this.strides = [1, this.size[0], this.size[0] * this.size[1]];
    this.slice = (this.size[2] - 1) / 2;
    this.region = region.map((voxel) => this.cellOf(voxel));
    this.changeable = this.readMask();
  }

  /** -1 for a voxel outside the block. */
  cellOf(voxel: Voxel): number {
    const place = inViewOrder(voxel, this.correction.view).map((at, axis) => at - this.start[axis]);
    if (place.some((at, axis) => at < 0 || at >= this.size[axis])) return -1;
    return place[0] + this.strides[1] * place[1] + this.strides[2] * place[2];
  }

  placeOf(cell: number): Uvw {
    return [cell % this.size[0], Math.floor(cell / this.size[0]) % this.size[1], Math.floor(cell / this.strides[2])];
  }

  voxelOf(cell: number): Voxel {
    const [u, v, across] = this.placeOf(cell);
    return voxelInSlice([u + this.start[0], v + this.start[1]], this.correction.view, across + this.start[2]);
  }

  /** The changeable cells that an edit may spread to: none on the block's border, in the sketch's slice, or `kept`. */
  freeCells(kept: readonly number[]): Uint8Array {
    const [[width, height, depth], [, row, plane]] = [this.size, this.strides];
    const free = new Uint8Array(this.changeable.length);
    for (let across = 1; across < depth - 1; across++) {
      for (let v = 1; v < height - 1 && across !== this.slice; v++) {
        const first = row * v + plane * across + 1;
        free.set(this.changeable.subarray(first, first + width - 2), first);
      }
    }
    for (const cell of kept) free[cell] = 0;
    return free;
  }

  /** The answer that gives the intended value to these cells, and to any further voxels. */
  patchOf(cells: readonly number[], further: readonly Voxel[] = []): Patch | 'refused' {
    const { mask, size, intent } = this.correction;
    const voxels = cells
      .map((cell) => this.voxelOf(cell))
      .concat(further)
      .filter(([x, y, z]) => x >= 0 && y >= 0 && z >= 0 && x < size[0] && y < size[1] && z < size[2]);
    return patchOf(voxels, intent, mask, size);
  }

  private readMask(): Uint8Array {
    const { mask, size, view, intent } = this.correction;
    const gridStrides = inViewOrder([1, size[0], size[0] * size[1]], view);
    const gridSize = inViewOrder(size, view);
    const [u0, v0, w0] = perAxis((axis) => Math.max(0, -this.start[axis]));
    const [u1, v1, w1] = perAxis((axis) => Math.min(this.size[axis], gridSize[axis] - this.start[axis]));
    const origin = gridStrides.reduce((sum, stride, axis) => sum + stride * this.start[axis], 0);
    const wanted = intent === 'add' ? 1 : 0;
    const changeable = new Uint8Array(this.strides[2] * this.size[2]).fill(wanted);
    for (let w = w0; w < w1; w++) {
      for (let v = v0; v < v1; v++) {
        const inBlock = this.strides[1] * v + this.strides[2] * w;
        const inGrid = origin + gridStrides[1] * v + gridStrides[2] * w;
        for (let u = u0; u < u1; u++) changeable[inBlock + u] = mask[inGrid + gridStrides[0] * u] ^ wanted;
      }
    }
    return changeable;
  }
}
