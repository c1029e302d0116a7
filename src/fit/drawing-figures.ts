// Figures of one drawing against the piece that it was aimed at.
import { memoized } from '../base/collections.js';
import { sum } from '../base/summary-statistics.js';
import type { Canvas } from '../user/canvas.js';
import { depthRatios } from '../user/gestures/loose-click.js';
import { longerSideMm } from '../user/gestures/loose-scribble.js';
import type { Drawing } from '../user/sketch.js';
import type { Grid, Voxel } from '../volume/grid.js';

export const ratiosOf = memoized(depthRatios);

/** A click's depth as a multiple of the piece's mean depth; 0 where it misses the piece. */
export const clickDepthOf = ({ strokes }: Drawing, canvas: Canvas): number =>
  ratiosOf(canvas)[canvas.cellOf(strokes[0].voxels[0])] ?? 0;

/** The strokes' length as a multiple of the piece's longer side. */
export function scribbleLengthOf({ strokes }: Drawing, canvas: Canvas, { spacingMm }: Grid): number {
  const apartMm = (a: Voxel, b: Voxel): number => Math.hypot(...spacingMm.map((mm, axis) => mm * (a[axis] - b[axis])));
  const stepsMm = strokes.flatMap(({ voxels }) => voxels.slice(1).map((voxel, i) => apartMm(voxel, voxels[i])));
  return sum(stepsMm) / longerSideMm(canvas);
}
