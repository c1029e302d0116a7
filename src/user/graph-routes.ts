import { UndirectedGraph } from 'graphology';
import { bidirectional, singleSourceLength } from 'graphology-shortest-path';
import { linkSteps, type Part, type Routes } from './cell-links.js';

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
  addLinks(graph, part, nodes, width);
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

/**
 * A link is a chain of an edge for each of its steps, through nodes that are no cells, so a breadth-first search can do
 * for Dijkstra's. Straight links are added first, and so win ties.
 */
function addLinks(graph: UndirectedGraph, part: Part, nodes: ReadonlyMap<number, string>, width: number): void {
  const links = [...part].flatMap(([cell, linked]) =>
    linked.filter((next) => next > cell).map((next) => ({ cell, next, steps: linkSteps(cell, next, width) })),
  );
  for (const { cell, next, steps } of links.sort((a, b) => a.steps - b.steps)) {
    let last = nodes.get(cell);
    for (let step = 1; step <= steps; step++) {
      const node = step < steps ? graph.addNode(nameOf(graph.order)) : nodes.get(next);
      graph.addEdgeWithKey(nameOf(graph.size), last, node);
      last = node;
    }
  }
}
