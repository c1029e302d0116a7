import { partsOf, type Part, type Routes } from './cell-links.js';
import { graphRoutes } from './graph-routes.js';
import { ringRoutes } from './ring-routes.js';

/**
 * Splits cells, given in rising order, into paths of 8-neighbours: takes the longest shortest path of each connected
 * part, and repeats on what is left until every cell lies on one path.
 */
export function longestPaths(cells: readonly number[], width: number): number[][] {
  const paths: number[][] = [];
  for (const left = new Set(cells); left.size > 0;) {
    for (const part of partsOf(left, width)) {
      const path = chainOf(part) ?? longestRoute(part, ringRoutes(part, width) ?? graphRoutes(part, width));
      for (const drawn of path) left.delete(drawn);
      paths.push(path);
    }
  }
  return paths;
}

/** A part without branch or ring, as most are, is its own longest path, from its lower end. Null for any other. */
function chainOf(part: Part): number[] | null {
  const path: number[] = [];
  for (const [cell, links] of part) {
    if (links.length > 2) return null;
    if (links.length < 2 && path.length === 0) path.push(cell);
  }
  if (path.length === 0) return null;
  for (let i = 0; i < part.size - 1; i++) {
    const [one, other] = part.get(path[i]) ?? [];
    path.push(i > 0 && one === path[i - 1] ? other : one);
  }
  return path;
}

/** Goes to the farthest cell until that gains nothing, which finds the longest path of any tree or plain ring. */
function longestRoute(part: Part, { farthestFrom, between }: Routes): number[] {
  const [lowest] = part.keys();
  let start = farthestFrom(lowest).cell;
  let end = farthestFrom(start);
  for (let next = farthestFrom(end.cell); next.length > end.length; next = farthestFrom(end.cell)) {
    [start, end] = [end.cell, next];
  }
  return between(Math.min(start, end.cell), Math.max(start, end.cell));
}
