import fc from 'fast-check';
import { expect, test } from 'vitest';
import { boundary } from '../../src/kernels/boundary.js';
import { partsOf } from '../../src/user/cell-links.js';
import { graphRoutes } from '../../src/user/graph-routes.js';
import { ringRoutes } from '../../src/user/ring-routes.js';
import { voxelsOf } from '../../src/volume/mask.js';
import { maskWhere } from '../support/shapes.js';

test("a ring's routes are those of its graph, also where both ways round are equally long", () => {
  const width = 20;
  const between = (low: number, high: number) => fc.integer({ min: 10 * low, max: 10 * high }).map((n) => n / 10);
  let rings = 0;
  const property = fc.property(between(1, 6), between(1, 6), between(0, 1), between(1, 5), (a, b, shift, power) => {
    const holds = ([x, y]) =>
      Math.abs((x - 9 - shift) / a) ** power + Math.abs((y - 9 + shift * (x - 9) * 0.3) / b) ** power < 1;
    const cells = voxelsOf(boundary(maskWhere([width, width, 1], holds))).map(([x, y]) => x + width * y);
    for (const part of partsOf(new Set(cells), width)) {
      const [ring, graph] = [ringRoutes(part, width), graphRoutes(part, width)];
      if (!ring) continue;
      rings++;
      for (const cell of part.keys()) {
        const far = graph.farthestFrom(cell);
        const [lower, higher] = [Math.min(cell, far.cell), Math.max(cell, far.cell)];
        expect([ring.farthestFrom(cell), ring.between(lower, higher)]).toEqual([far, graph.between(lower, higher)]);
      }
    }
  });
  fc.assert(property, { seed: 77, numRuns: 200 });
  expect(rings).toBeGreaterThan(80);
});
