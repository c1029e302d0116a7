// What goes with a sketch that takes out a whole cross-section of the mask, or fills a whole one of a cavity.
import type { Voxel } from 'segsim/editor';
import { Block, type Correction } from '../shared/block.js';

/** A part that reaches farther than this many widths of the cut is an object in its own right. */
const RANGE = 2.5;
/** The larger side goes too where it is at most this many times the smaller one with the cut. */
const LARGER_SIDE = 1.6;

/** The changeable cells that hang on the region from one side, or null where they also hang on something else. */
function sideOf(block: Block, free: Uint8Array, across: number): number[] | null {
  const left = block.changeable.slice();
  for (const cell of block.region) left[cell] = 0;
  const part = block.region.map((cell) => cell + across).filter((cell) => left[cell]);
  for (const cell of part) left[cell] = 0;
  const steps = block.strides.flatMap((stride) => [-stride, stride]);
  for (const cell of part) {
    if (!free[cell]) return null;
    for (const step of steps) {
      if (!left[cell + step]) continue;
      left[cell + step] = 0;
      part.push(cell + step);
    }
  }
  return part;
}

/** Nobody means to cut a thing in two. A cut near its end takes that end off, and one near its middle all of it. */
export function severedBy(correction: Correction, widthMm: number, keptIn: (block: Block) => number[]): Voxel[] {
  const marginMm = RANGE * widthMm + Math.max(...correction.spacing);
  const block = new Block(correction, [marginMm, marginMm, marginMm]);
  const free = block.freeCells(keptIn(block));
  const sides = [-1, 1].map((way) => sideOf(block, free, way * block.strides[2])).filter((side) => side !== null);
  const most = LARGER_SIDE * (Math.min(...sides.map((side) => side.length)) + block.region.length);
  return sides.flatMap((side) => (side.length <= most ? side.map((cell) => block.voxelOf(cell)) : []));
}
