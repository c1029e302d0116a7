import { UndirectedGraph } from 'graphology';
import { bidirectional, singleSourceLength } from 'graphology-shortest-path';
import { DIAGONAL_STEPS, isDiagonalLink, type Part, type Routes } from './cell-links.js';

/**
 * A graph keeps neighbours as the keys of objects. V8 lists keys that look like numbers several times slower, and is
 * quickest with keys that it has met before, so every graph names its nodes and edges alike: n0, n1 and so on.
 */
const NAMES: string[] = [];
function nameOf(index: number): string {
  while (NAMES.length <= index) NAMES.push(`n${NAMES.length}`);
  return NAMES[index];
}

/** The routes in a part of any shape. */
export function graphRoutes(part: Part, width: number): Routes {
  const graph = new UndirectedGraph();
  const nodes = new Map([...part.keys()].map((cell) => [cell, graph.addNode(nameOf(graph.order))]));
  const cells = new Map([...nodes].map(([cell, node]) => [node, cell]));
  addLinks(graph, nodes, width);
  return {
    farthestFrom(from) {
      const lengths = singleSourceLength(graph, nodes.get(from));
      let best = { cell: -1, length: -1 };
      for (const [cell, node] of nodes) if (lengths[node] > best.length) best = { cell, length: lengths[node] };
      return best;
    },
    between: (lower, higher) =>
      (bidirectional(graph, nodes.get(lower), nodes.get(higher)) ?? []).flatMap((node) => cells.get(node) ?? []),
  };
}

/** A diagonal is a chain of edges through nodes that are no cells, so a breadth-first search can do for Dijkstra's. */
function addLinks(graph: UndirectedGraph, nodes: ReadonlyMap<number, string>, width: number): void {
  const link = (a: string, b: string): string => graph.addEdgeWithKey(nameOf(graph.size), a, b);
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
      let last = node;
      for (let step = 1; step < DIAGONAL_STEPS; step++) link(last, (last = graph.addNode(nameOf(graph.order))));
      link(last, next);
    }
  }
}
