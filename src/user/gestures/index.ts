// What the user draws on a piece, for each kind of interaction.
import type { Random } from '../../base/random.js';
import type { SliceGesture } from '../../editing/contract.js';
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
