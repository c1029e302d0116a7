// What the user draws on a piece, for each kind of interaction.
import type { Random } from '../../base/random.js';
import type { Gesture, Intent, Interaction, SliceGesture } from '../../editing/contract.js';
import { pointOf, type Grid } from '../../volume/grid.js';
import { VIEW_AXES, type View } from '../../volume/view.js';
import type { Canvas } from '../canvas.js';
import type { Hand } from '../hand.js';
import { sketch, type Drawing } from '../sketch.js';
import { centreOf, squaredDepthsOf } from './cells.js';
import { lasso } from './lasso.js';
import { looseClick } from './loose-click.js';
import { looseScribble } from './loose-scribble.js';
import { scribble } from './scribble.js';

function click(canvas: Canvas): Drawing {
  const centre = centreOf(squaredDepthsOf(canvas), canvas);
  return { strokes: [{ closed: false, voxels: [canvas.voxelOf(centre)] }], marks: [] };
}

/** The smallest box around the piece, which is the canvas without its margin. */
function box({ width, height, voxelOf }: Canvas): Drawing {
  return { strokes: [{ closed: false, voxels: [voxelOf(width + 1), voxelOf(width * (height - 1) - 2)] }], marks: [] };
}

export const DRAW: Readonly<Record<SliceGesture, (canvas: Canvas) => Drawing>> = {
  sketch,
  click,
  scribble,
  box,
  lasso,
};

/** The gesture that a hand means to make, before its inaccuracy. */
export function meantBy(hand: Hand, kind: SliceGesture, canvas: Canvas, random: Random): Drawing {
  if (kind === 'click' && hand.click) return looseClick(canvas, hand.click, random);
  if (kind === 'scribble' && hand.scribbleLength) return looseScribble(canvas, hand.scribbleLength, random);
  return DRAW[kind](canvas);
}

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
