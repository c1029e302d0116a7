// Growing a change through a block, from cell to neighbouring cell.
import type { Block } from './block.js';

const stepsAlong = (strides: readonly number[]): number[] => strides.flatMap((stride) => [-stride, stride]);

/** The sketched region, and the free cells that pass `test` and are joined to it through such cells. */
export function grownRegion(block: Block, free: Uint8Array, test: (cell: number) => boolean): number[] {
  const [cells, untried, steps] = [[...block.region], free.slice(), stepsAlong(block.strides)];
  for (const cell of cells) {
    for (const step of steps) {
      if (!untried[cell + step]) continue;
      untried[cell + step] = 0;
      if (test(cell + step)) cells.push(cell + step);
    }
  }
  return cells;
}

/** The cells of the parts beside a change that hang on nothing else along `strides`, and have at most `mostAt` cells. */
export function looseParts(
  block: Block,
  free: Uint8Array,
  changed: readonly number[],
  strides: readonly number[],
  mostAt: (cell: number) => number,
): number[] {
  const steps = stepsAlong(strides);
  const left = block.changeable.slice();
  for (const cell of changed) left[cell] = 0;
  /** For each cell that a search has reached, that search's number. */
  const searches = new Int32Array(left.length);

  // A search ends when it meets an earlier one, for that one has been found to hang on to something.
  function loosePart(first: number, search: number): number[] {
    const [part, most] = [[first], mostAt(first)];
    searches[first] = search;
    for (const cell of part) {
      if (!free[cell] || part.length > most) return [];
      for (const step of steps) {
        if (!left[cell + step] || searches[cell + step] === search) continue;
        if (searches[cell + step]) return [];
        searches[cell + step] = search;
        part.push(cell + step);
      }
    }
    return part;
  }

  const cells: number[] = [];
  let count = 0;
  for (const cell of changed) {
    for (const step of steps) {
      if (!left[cell + step] || searches[cell + step]) continue;
      for (const loose of loosePart(cell + step, ++count)) cells.push(loose);
    }
  }
  return cells;
}

/** A leftover with more cells than this share of the change is taken for a real part of the object. */
const CRUMB_SHARE = 0.5;

/** A change together with the crumbs that it cuts off, or the cavities that it shuts in. */
export const withLeftovers = (block: Block, free: Uint8Array, changed: readonly number[]): number[] =>
  changed.concat(looseParts(block, free, changed, block.strides, () => CRUMB_SHARE * changed.length));
