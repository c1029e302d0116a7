import { UndirectedGraph } from 'graphology';
import { bidirectional, singleSourceLength } from 'graphology-shortest-path';

/**
 * Splits cells, given in rising order, into paths of 8-neighbours: takes the longest shortest path of each connected
 * part, and repeats on what is left until every cell lies on one path.
 */
export function longestPaths(cells: readonly number[], width: number): number[][] {
  const paths: number[][] = [];
  for (const left = new Set(cells); left.size > 0;) {
    for (const part of partsOf(left, width)) {
      const path = chainOf(part) ?? longestPathThrough([...part.keys()], width);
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

const isDiagonalLink = (cell: number, down: number, side: number, cells: Pick<Set<number>, 'has'>): boolean =>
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
 * A graph keeps neighbours as the keys of objects. V8 lists keys that look like numbers several times slower, and is
 * quickest with keys that it has met before, so every graph names its nodes and edges alike: n0, n1 and so on.
 */
const NAMES: string[] = [];
function nameOf(index: number): string {
  while (NAMES.length <= index) NAMES.push(`n${NAMES.length}`);
  return NAMES[index];
}

/**
 * The first nodes are the cells, in rising order. A diagonal costs three straight steps, so that paths keep their
 * corners. It is a chain of three edges through two further nodes, which lets a breadth-first search stand in for
 * Dijkstra's, and it is left out where the way round the corner exists and would always win. Straight edges come first,
 * and so win ties.
 */
function graphOf(cells: readonly number[], width: number): UndirectedGraph {
  const graph = new UndirectedGraph();
  const addNode = (): string => graph.addNode(nameOf(graph.order));
  const link = (a: string, b: string): string => graph.addEdgeWithKey(nameOf(graph.size), a, b);
  const nodes = new Map(cells.map((cell) => [cell, addNode()]));
  for (const [cell, node] of nodes) {
    for (const step of [1, width]) {
      const next = nodes.get(cell + step);
      if (next) link(node, next);
    }
  }
  for (const [cell, node] of nodes) {
    for (const side of [-1, 1]) {
      const next = nodes.get(cell + width + side);
      if (!next || !isDiagonalLink(cell, width, side, nodes)) continue;
      const [first, second] = [addNode(), addNode()];
      link(node, first);
      link(first, second);
      link(second, next);
    }
  }
  return graph;
}

/** Goes to the farthest cell until that gains nothing, which finds the longest path of any tree or plain ring. */
function longestPathThrough(cells: readonly number[], width: number): number[] {
  const graph = graphOf(cells, width);
  /** Of cells that are equally far, the lowest. Cells are given by their indices. */
  function farthestFrom(from: number): { index: number; length: number } {
    const lengths = singleSourceLength(graph, nameOf(from));
    let index = 0;
    for (let i = 1; i < cells.length; i++) if (lengths[nameOf(i)] > lengths[nameOf(index)]) index = i;
    return { index, length: lengths[nameOf(index)] };
  }
  let start = farthestFrom(0).index;
  let end = farthestFrom(start);
  for (let next = farthestFrom(end.index); next.length > end.length; next = farthestFrom(end.index)) {
    [start, end] = [end.index, next];
  }
  const nodes = bidirectional(graph, nameOf(Math.min(start, end.index)), nameOf(Math.max(start, end.index))) ?? [];
  return nodes.map((node) => Number(node.slice(1))).flatMap((index) => (index < cells.length ? cells[index] : []));
}
