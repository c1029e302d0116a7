import { UndirectedGraph } from 'graphology';
import { bidirectional, singleSourceLength } from 'graphology-shortest-path';

// A graph keeps neighbours as the keys of objects, and V8 lists keys that look like numbers several times slower.
const nodeOf = (cell: number): string => `c${cell}`;
const isCell = (node: string): boolean => node[0] === 'c';
const cellOf = (node: string): number => Number(node.slice(1));

/**
 * Splits cells, given in rising order, into paths of 8-neighbours: takes the longest shortest path of each connected
 * part, and repeats on what is left until every cell lies on one path.
 */
export function longestPaths(cells: readonly number[], width: number): number[][] {
  const paths: number[][] = [];
  for (const left = new Set(cells); left.size > 0;) {
    for (const part of partsOf(left, width)) {
      const path = chainOf(part) ?? longestPathThrough(graphOf(new Set(part.keys()), width), [...part.keys()][0]);
      for (const drawn of path) left.delete(drawn);
      paths.push(path);
    }
  }
  return paths;
}

/** For each cell of a connected part, in rising order, the cells that it is linked to. */
type Part = ReadonlyMap<number, readonly number[]>;

/** The same links as in `graphOf`. */
function linksOf(cell: number, cells: ReadonlySet<number>, width: number): number[] {
  const links: number[] = [];
  for (const step of [-width, -1, 1, width]) if (cells.has(cell + step)) links.push(cell + step);
  for (const down of [-width, width]) {
    for (const side of [-1, 1]) if (isDiagonalLink(cell, down, side, cells)) links.push(cell + down + side);
  }
  return links;
}

const isDiagonalLink = (cell: number, down: number, side: number, cells: ReadonlySet<number>): boolean =>
  cells.has(cell + down + side) && !cells.has(cell + down) && !cells.has(cell + side);

/** By their lowest cells. */
function partsOf(cells: ReadonlySet<number>, width: number): Part[] {
  const unseen = new Set(cells);
  const parts: Part[] = [];
  for (const first of unseen) {
    unseen.delete(first);
    const reached: [number, number[]][] = [[first, linksOf(first, cells, width)]];
    for (const [, links] of reached) {
      for (const next of links) if (unseen.delete(next)) reached.push([next, linksOf(next, cells, width)]);
    }
    parts.push(new Map(reached.sort((a, b) => a[0] - b[0])));
  }
  return parts;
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

/**
 * A diagonal costs three straight steps, so that paths keep their corners. It is a chain of three edges through two
 * nodes that are no cells, which lets a breadth-first search stand in for Dijkstra's, and it is left out where the
 * way round the corner exists and would always win. Straight edges come first, and so win ties.
 */
function graphOf(cells: ReadonlySet<number>, width: number): UndirectedGraph {
  const graph = new UndirectedGraph();
  const link = (a: string, b: string): string => graph.addEdgeWithKey(`e${graph.size}`, a, b);
  for (const cell of cells) graph.addNode(nodeOf(cell));
  for (const cell of cells) {
    for (const step of [1, width]) if (cells.has(cell + step)) link(nodeOf(cell), nodeOf(cell + step));
  }
  for (const cell of cells) {
    for (const side of [-1, 1]) {
      if (!isDiagonalLink(cell, width, side, cells)) continue;
      const first = graph.addNode(`d${graph.order}`);
      const second = graph.addNode(`d${graph.order}`);
      link(nodeOf(cell), first);
      link(first, second);
      link(second, nodeOf(cell + width + side));
    }
  }
  return graph;
}

type Lengths = Record<string, number>;

/** Of cells that are equally far, the lowest. */
function farthest(lengths: Lengths): { cell: number; length: number } {
  let best = { cell: -1, length: -1 };
  for (const node in lengths) {
    if (!isCell(node)) continue;
    const next = { cell: cellOf(node), length: lengths[node] };
    if ((next.length - best.length || best.cell - next.cell) > 0) best = next;
  }
  return best;
}

/** Goes to the farthest cell until that gains nothing, which finds the longest path of any tree or plain ring. */
function longestPathThrough(graph: UndirectedGraph, firstCell: number): number[] {
  const farthestFrom = (cell: number): ReturnType<typeof farthest> => farthest(singleSourceLength(graph, nodeOf(cell)));
  let start = farthestFrom(firstCell).cell;
  let end = farthestFrom(start);
  for (let next = farthestFrom(end.cell); next.length > end.length; next = farthestFrom(end.cell)) {
    [start, end] = [end.cell, next];
  }
  const nodes = bidirectional(graph, nodeOf(Math.min(start, end.cell)), nodeOf(Math.max(start, end.cell))) ?? [];
  return nodes.filter(isCell).map(cellOf);
}
