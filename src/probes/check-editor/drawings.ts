// How each gesture points at one plain error of check-editor's case.
import { range } from '../../base/collections.js';
import { GESTURES, type Gesture, type Intent, type Interaction } from '../../editing/contract.js';
import { interactionOf } from '../../user/gestures/interaction.js';
import { boxAround, lastVoxel } from '../../volume/box.js';
import { offsetOf, type Voxel } from '../../volume/grid.js';
import { hasOffset, voxelsOf, type Mask } from '../../volume/mask.js';
import { pixelOf, VIEW_AXES, voxelInSlice, type Pixel, type View } from '../../volume/view.js';
import { GRID } from './scan.js';

/** The strokes' voxels and the marks with which each gesture points at an error, in the slice through `centre`. */
function drawings(
  error: Mask,
  mask: Mask,
  view: View,
  centre: Voxel,
): Record<Gesture, { voxels: Voxel[]; marks: Voxel[] }> {
  const across = VIEW_AXES[view][2];
  const slice = centre[across];
  const has = (within: Mask, pixel: Pixel): boolean =>
    hasOffset(within, offsetOf(voxelInSlice(pixel, view, slice), GRID.size));
  const piece = voxelsOf(error).filter((voxel) => voxel[across] === slice);
  const middle = middleOf(piece, view);
  const [u0, v0] = pixelOf(middle, view);
  const beyond = (voxel: Voxel): Pixel[] => neighbours(pixelOf(voxel, view)).filter((pixel) => !has(error, pixel));
  const angle = (voxel: Voxel): number => Math.atan2(pixelOf(voxel, view)[1] - v0, pixelOf(voxel, view)[0] - u0);
  const ring = piece.filter((voxel) => beyond(voxel).length > 0).sort((a, b) => angle(a) - angle(b));
  const onRim = (voxel: Voxel): boolean => beyond(voxel).some((pixel) => has(mask, pixel) === has(mask, [u0, v0]));
  const gap = ring.findIndex((voxel) => !onRim(voxel));
  const rim = gap < 0 ? ring : [...ring.slice(gap), ...ring.slice(0, gap)].filter(onRim);
  const [box, whole] = [boxAround(piece), boxAround(voxelsOf(error))];
  return {
    sketch: { voxels: rim.length > 0 ? rim : ring, marks: [middle] },
    click: { voxels: [middle], marks: [] },
    scribble: { voxels: range(3).map((step) => voxelInSlice([u0, v0 + step - 1], view, slice)), marks: [] },
    box: { voxels: [box.start, lastVoxel(box)], marks: [middle] },
    lasso: { voxels: ring, marks: [middle] },
    box3d: { voxels: [whole.start, lastVoxel(whole)], marks: [] },
  };
}

const neighbours = ([u, v]: Pixel): Pixel[] => [
  [u - 1, v],
  [u + 1, v],
  [u, v - 1],
  [u, v + 1],
];

/** The voxel nearest to the centre of mass. */
function middleOf(piece: readonly Voxel[], view: View): Voxel {
  const pixels = piece.map((voxel) => pixelOf(voxel, view));
  const spread = pixels.map(([u, v]) => pixels.reduce((sum, [s, t]) => sum + (u - s) ** 2 + (v - t) ** 2, 0));
  return piece[spread.indexOf(Math.min(...spread))];
}

export interface Pointing {
  readonly interaction: Interaction;
  /** A voxel in the middle of the error, in the interaction's slice. */
  readonly middle: Voxel;
}

export interface Target {
  readonly error: Mask;
  /** The mask that has the error. */
  readonly mask: Mask;
  readonly intent: Intent;
  /** A voxel of the slices in which the gestures are drawn. */
  readonly centre: Voxel;
}

/** An interaction of each kind. A box3d belongs to the axial view. */
export function pointedAt({ error, mask, intent, centre }: Target, view: View): Pointing[] {
  const drawn = drawings(error, mask, view, centre);
  const slice = centre[VIEW_AXES[view][2]];
  return GESTURES.filter((kind) => kind !== 'box3d' || view === 'axial').map((kind) => {
    const { voxels, marks } = drawn[kind];
    const closed = kind === 'lasso' || (kind === 'sketch' && voxels.length === drawn.lasso.voxels.length);
    const interaction = interactionOf({ kind, intent, view, slice }, { strokes: [{ closed, voxels }], marks }, GRID);
    return { interaction, middle: drawn.click.voxels[0] };
  });
}

export const axialPointing = (target: Target, kind: Gesture): Pointing =>
  pointedAt(target, 'axial')[GESTURES.indexOf(kind)];

/** Whether a gesture encloses what it points at. An editor may fairly fill such a one from the image, whatever the intent. */
export const encloses = (kind: Gesture): boolean => kind === 'box' || kind === 'lasso' || kind === 'box3d';
