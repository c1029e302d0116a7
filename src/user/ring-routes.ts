import { linkSteps, type Part, type Routes } from './cell-links.js';

/** In a smaller ring, a graph's search breaks ties in another way. */
const FEWEST_CELLS = 5;

/** The same routes as `graphRoutes` gives, found far sooner, in a plain ring such as an island's outline. Else null. */
export function ringRoutes(part: Part, width: number): Routes | null {
  if (part.size < FEWEST_CELLS || [...part.values()].some((links) => links.length !== 2)) return null;

  /** The cells in turn, setting out along the first link of `start`, with the length to each and all the way round. */
  function roundFrom(start: number): { cells: number[]; lengths: number[]; total: number } {
    const [cells, lengths] = [[] as number[], [] as number[]];
    let total = 0;
    for (let cell = start, before = -1; cells.length < part.size;) {
      const links = part.get(cell) ?? [];
      const next = links[0] === before ? links[1] : links[0];
      cells.push(cell);
      lengths.push(total);
      total += linkSteps(cell, next, width);
      before = cell;
      cell = next;
    }
    return { cells, lengths, total };
  }

  return {
    farthestFrom(from) {
      const { cells, lengths, total } = roundFrom(from);
      let best = { cell: -1, length: -1 };
      for (let i = 0; i < cells.length; i++) {
        const length = Math.min(lengths[i], total - lengths[i]);
        if ((length - best.length || best.cell - cells[i]) > 0) best = { cell: cells[i], length };
      }
      return best;
    },
    between(lower, higher) {
      const { cells, lengths, total } = roundFrom(lower);
      const end = cells.indexOf(higher);
      return 2 * lengths[end] <= total ? cells.slice(0, end + 1) : [lower, ...cells.slice(end).reverse()];
    },
  };
}
