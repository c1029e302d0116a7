// The area of the marching-cubes surface (Lorensen and Cline, 1987) within a cell of 2 × 2 × 2 voxels.
import { lazy, range } from '../base/collections.js';
import { sum } from '../base/summary-statistics.js';
import { AXES, perAxis, type SpacingMm, type Xyz } from '../volume/grid.js';

/** A corner of the cell is numbered x + 2y + 4z. A cell's code has a bit for each corner that is in the mask. */
const CORNERS = range(8);

type Edge = readonly [inside: number, outside: number];
type Triangle = readonly [Xyz, Xyz, Xyz];

const neighboursOf = (corner: number): number[] => AXES.map((axis) => corner ^ (1 << axis));

const midpointOf = ([a, b]: Edge): Xyz => perAxis((axis) => (((a >> axis) & 1) + ((b >> axis) & 1)) / 2);

const areOnOneFace = (a: Edge, b: Edge): boolean =>
  AXES.some((axis) => new Set([...a, ...b].map((corner) => (corner >> axis) & 1)).size === 1);

/** The groups of corners that edges of the cell join. */
function groupsOf(corners: readonly number[]): number[][] {
  const left = new Set(corners);
  const groups = [];
  for (const first of left) {
    const group = [first];
    left.delete(first);
    for (const corner of group) group.push(...neighboursOf(corner).filter((next) => left.delete(next)));
    groups.push(group);
  }
  return groups;
}

/** The polygon that cuts a group off. It passes through the middle of each edge that leaves the group. */
function polygonAround(group: readonly number[]): Xyz[] {
  const edges = group.flatMap((corner) => neighboursOf(corner).map((next): Edge => [corner, next]));
  const left = edges.filter(([, next]) => !group.includes(next));
  const ring = left.splice(0, 1);
  while (left.length > 0) {
    const next = left.findIndex((edge) => areOnOneFace(edge, ring[ring.length - 1]));
    ring.push(...left.splice(next, 1));
  }
  return ring.map(midpointOf);
}

/** Every way to divide a polygon into triangles. */
function triangulationsOf(polygon: readonly Xyz[]): Triangle[][] {
  if (polygon.length < 3) return [[]];
  const last = polygon.length - 1;
  return range(last - 1).flatMap((i) =>
    triangulationsOf(polygon.slice(0, i + 2)).flatMap((before) =>
      triangulationsOf(polygon.slice(i + 1)).map((after): Triangle[] => [
        ...before,
        ...after,
        [polygon[0], polygon[i + 1], polygon[last]],
      ]),
    ),
  );
}

function triangleAreaMm2([a, b, c]: Triangle, spacingMm: SpacingMm): number {
  const [u, v] = [b, c].map((point) => perAxis((axis) => (point[axis] - a[axis]) * spacingMm[axis]));
  return Math.hypot(u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]) / 2;
}

const areaMm2 = (triangles: readonly Triangle[], spacingMm: SpacingMm): number =>
  sum(triangles.map((triangle) => triangleAreaMm2(triangle, spacingMm)));

/**
 * The surface cuts off the smaller side's corners, or the mask's where there are four of each. A polygon that is not
 * flat is divided so that its area in a cube is greatest, which gives the classic triangles.
 */
function trianglesOf(code: number): Triangle[] {
  const inside = CORNERS.filter((corner) => (code >> corner) & 1);
  const cutOff = inside.length <= 4 ? inside : CORNERS.filter((corner) => !inside.includes(corner));
  return groupsOf(cutOff).flatMap((group) =>
    triangulationsOf(polygonAround(group)).reduce((best, other) =>
      areaMm2(other, [1, 1, 1]) > areaMm2(best, [1, 1, 1]) ? other : best,
    ),
  );
}

const trianglesByCode = lazy(() => range(256).map(trianglesOf));

/** The area in mm² for each of the 256 codes. */
export const cellAreasMm2 = (spacingMm: SpacingMm): Float64Array =>
  Float64Array.from(trianglesByCode(), (triangles) => areaMm2(triangles, spacingMm));
