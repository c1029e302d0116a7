// Points and directions in mm along the grid's own axes, from the centre of its first voxel.
import { AXES, type Axis, type Grid, type Xyz } from '../../volume/grid.js';

export type GridMm = Xyz<'grid-mm'>;

export const minus = (a: GridMm, b: GridMm): GridMm => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];

/** a + times · b */
export const plus = (a: GridMm, b: GridMm, times: number): GridMm => [
  a[0] + times * b[0],
  a[1] + times * b[1],
  a[2] + times * b[2],
];

export const dot = (a: GridMm, b: GridMm): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

export function distanceMm(a: GridMm, b: GridMm): number {
  const between = minus(a, b);
  return Math.sqrt(dot(between, between));
}

/** The direction from one point to another, of length 1. */
export const towards = (from: GridMm, to: GridMm): GridMm => plus([0, 0, 0], minus(to, from), 1 / distanceMm(from, to));

/** The distance from a point to the line segment between `from` and `to`. */
export function distanceToSegmentMm(point: GridMm, from: GridMm, to: GridMm): number {
  const line = minus(to, from);
  const along = dot(minus(point, from), line) / (dot(line, line) || 1);
  return distanceMm(point, plus(from, line, Math.min(Math.max(along, 0), 1)));
}

/** The axes along which a grid has more than one voxel. */
export const longAxes = ({ size }: Grid): Axis[] => AXES.filter((axis) => size[axis] > 1);
