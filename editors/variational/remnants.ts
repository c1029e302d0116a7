// What a change leaves standing at its edges. Each remnant would cost the user a sketch of its own.
import { perAxis, type Block, type Uvw } from '../shared/block.js';
import { grownRegion, looseParts } from '../shared/growth.js';

/**
 * A cell is on a ridge where, within so many depths of it, less than `standing` of the cells are left unchanged, and
 * the change has taken more than `taken` times as many.
 */
const RIDGE = { depths: 1.2, standing: 0.41, taken: 0.7 };
/** Slices are thick where they lie at least this many times as far apart as the finest pixels. */
const THICK = 1.5;
/** A piece with more cells than this share of the change in its slice is taken for a real part of the object. */
const SLICE_SHARE = 0.7;

/** The sum of `values` in any box of the block, from its first cell to one past its last. O(cells), then O(1) a box. */
function boxSums({ size: [width, height, depth] }: Block, values: Uint8Array): (from: Uvw, to: Uvw) => number {
  const [row, plane] = [width + 1, (width + 1) * (height + 1)];
  const table = new Int32Array(plane * (depth + 1));
  for (let w = 1, cell = 0; w <= depth; w++) {
    for (let v = 1; v <= height; v++) {
      for (let at = row * v + plane * w + 1, end = at + width, inRow = 0; at < end; at++) {
        inRow += values[cell++];
        table[at] = inRow + table[at - row] + table[at - plane] - table[at - row - plane];
      }
    }
  }
  return ([u0, v0, w0], [u1, v1, w1]) => {
    const upTo = (at: number): number =>
      table[at + row * v1 + u1] - table[at + row * v1 + u0] - table[at + row * v0 + u1] + table[at + row * v0 + u0];
    return upTo(plane * w1) - upTo(plane * w0);
  };
}

/** A change, with the ridges and horns that it has left beside it. */
export function withRidges(block: Block, free: Uint8Array, changed: readonly number[], depthMm: number): number[] {
  const isChanged = new Uint8Array(free.length);
  for (const cell of changed) isChanged[cell] = 1;
  const [changeableIn, changedIn] = [boxSums(block, block.changeable), boxSums(block, isChanged)];
  const radius = block.spacingMm.map((mm) => Math.round((RIDGE.depths * depthMm) / mm + 1e-9));
  function isOnRidge(cell: number): boolean {
    const place = block.placeOf(cell);
    const from = perAxis((axis) => Math.max(place[axis] - radius[axis], 0));
    const to = perAxis((axis) => Math.min(place[axis] + radius[axis] + 1, block.size[axis]));
    const taken = changedIn(from, to);
    const standing = changeableIn(from, to) - taken;
    const cells = (to[0] - from[0]) * (to[1] - from[1]) * (to[2] - from[2]);
    return standing < RIDGE.standing * cells && taken > RIDGE.taken * standing;
  }
  return grownRegion(block, free, (cell) => isChanged[cell] === 1 || isOnRidge(cell));
}

/**
 * Thick slices are outlined one by one, by people and by programs, so their errors go by slices too. This adds the
 * pieces that a change cuts off within such a slice, where they are small.
 */
export function withSliceLeftovers(block: Block, free: Uint8Array, changed: readonly number[]): number[] {
  const { spacingMm, strides, size } = block;
  const thickMm = Math.max(THICK * Math.min(...spacingMm), 0.999 * Math.max(...spacingMm));
  const leftovers = [0, 1, 2].flatMap((axis) => {
    if (spacingMm[axis] < thickMm) return [];
    const sliceOf = (cell: number): number => Math.floor(cell / strides[axis]) % size[axis];
    const counts = new Int32Array(size[axis]);
    for (const cell of changed) counts[sliceOf(cell)]++;
    return looseParts(block, free, changed, strides.toSpliced(axis, 1), (cell) => SLICE_SHARE * counts[sliceOf(cell)]);
  });
  return [...changed, ...new Set(leftovers)];
}
