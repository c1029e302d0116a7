import type { Gesture, Intent, Interaction } from '../../editing/contract.js';
import { pointOf, type Grid } from '../../volume/grid.js';
import { VIEW_AXES, type View } from '../../volume/view.js';
import type { Drawing } from '../sketch.js';

/** All of an interaction but its drawing. */
export interface Aim<Kind extends Gesture = Gesture> {
  readonly kind: Kind;
  readonly intent: Intent;
  readonly view: View;
  readonly slice: number;
}

export function interactionOf({ kind, intent, view, slice }: Aim, drawing: Drawing, grid: Grid): Interaction {
  const strokes = drawing.strokes.map(({ closed, voxels }) => ({
    closed,
    voxels,
    points_mm: voxels.map((voxel) => pointOf(voxel, grid)),
  }));
  return { kind, intent, view, axis: VIEW_AXES[view][2], slice, strokes, marks: drawing.marks };
}
