// An interaction after a warp: the same request, drawn on the changed object.
import { isDeepStrictEqual } from 'node:util';
import { range } from '../../base/collections.js';
import type { Interaction } from '../../editing/contract.js';
import { components } from '../../kernels/components.js';
import { reslice } from '../../kernels/reslice.js';
import { canvasAround } from '../../user/canvas.js';
import { interactionOf } from '../../user/gestures/interaction.js';
import { sketch, type Drawing } from '../../user/sketch.js';
import { boxAround, lastVoxel, type Box } from '../../volume/box.js';
import { boxMask } from '../../volume/dense.js';
import { AXES, isOnGrid, perAxis, type Grid, type Voxel } from '../../volume/grid.js';
import { difference, intersect, subtract } from '../../volume/mask-algebra.js';
import { isEmpty, maskOfVoxels, type Mask } from '../../volume/mask.js';
import { VIEW_AXES, VIEWS, type View } from '../../volume/view.js';
import { nearestVoxel, toChanged, warpMask, type Warp } from './warp.js';

interface Plane {
  readonly view: View;
  readonly slice: number;
}

const drawnVoxels = ({ strokes }: Drawing): Voxel[] => strokes.flatMap(({ voxels }) => voxels);

function inSlice(mask: Mask, { view, slice }: Plane): Mask {
  const across = VIEW_AXES[view][2];
  const start = perAxis((axis) => (axis === across ? slice : 0));
  const size = perAxis((axis) => (axis === across ? 1 : mask.size[axis]));
  return intersect(mask, boxMask({ start, size }, mask.size));
}

/** The expert's sketches of those pieces of a slice's errors on which some strokes lie. */
function sketchOver(errors: Mask, strokes: Drawing, { view, slice }: Plane, mask: Mask, grid: Grid): Drawing {
  const touched = reslice(maskOfVoxels(drawnVoxels(strokes), grid.size), view);
  const drawings = components(reslice(errors, view), 'slice')
    .filter((pixels) => !isEmpty(intersect(pixels, touched)))
    .map((pixels) => sketch(canvasAround({ view, slice, pixels }, mask, grid.spacingMm)));
  return { strokes: drawings.flatMap((each) => each.strokes), marks: drawings.flatMap((each) => each.marks) };
}

/** The errors in a sketch's slice, where the sketch follows their rim exactly; null for any other interaction. */
export function outlinedErrors(interaction: Interaction, mask: Mask, reference: Mask, grid: Grid): Mask | null {
  if (interaction.kind !== 'sketch') return null;
  const all = interaction.intent === 'add' ? subtract(reference, mask) : subtract(mask, reference);
  const errors = inSlice(all, interaction);
  const exact = sketchOver(errors, interaction, interaction, mask, grid);
  return isDeepStrictEqual(drawnVoxels(exact), drawnVoxels(interaction)) ? errors : null;
}

/** The voxels of a path that goes from each place to the next through 8-neighbours. */
function connected(places: readonly Voxel[]): Voxel[] {
  return places.flatMap((to, index) => {
    const from = places[index - 1];
    if (!from) return [to];
    const steps = Math.max(...AXES.map((axis) => Math.abs(to[axis] - from[axis])));
    return range(steps).map((step) =>
      nearestVoxel(perAxis((axis) => from[axis] + ((step + 1) / steps) * (to[axis] - from[axis]))),
    );
  });
}

/** Holds the strokes and the marks. */
export const drawnBox = (drawing: Drawing): Box => boxAround([...drawnVoxels(drawing), ...drawing.marks]);

/** The opposite corners of the box around what a box's four corners become. */
function movedBox(corners: readonly Voxel[], move: (voxel: Voxel) => Voxel, { size }: Grid): Voxel[] {
  const mixed = range(8).map((code) => perAxis((axis) => corners[((code >> axis) & 1) % corners.length][axis]));
  const box = boxAround(mixed.map(move));
  return [box.start, lastVoxel(box)].map((corner) =>
    perAxis((axis) => Math.min(Math.max(corner[axis], 0), size[axis] - 1)),
  );
}

function movedPointByPoint({ kind, strokes, marks }: Interaction, warp: Warp, grid: Grid): Drawing {
  const move = (voxel: Voxel): Voxel => nearestVoxel(toChanged(warp, voxel));
  const onGrid = (voxel: Voxel): boolean => isOnGrid(voxel, grid.size);
  const moved = strokes.map(({ closed, voxels }) => {
    if (kind === 'box' || kind === 'box3d') return { closed, voxels: movedBox(voxels, move, grid) };
    const path = connected([...voxels, ...(closed ? [voxels[0]] : [])].map(move));
    return { closed, voxels: path.slice(0, closed && path.length > 1 ? -1 : undefined).filter(onGrid) };
  });
  return { strokes: moved.filter(({ voxels }) => voxels.length > 0), marks: marks.map(move).filter(onGrid) };
}

/** The slice into which a warp takes a stroke's slice. */
function planeAfter({ view, strokes, axis: across, slice }: Interaction, warp: Warp): Plane {
  // A box3d's corners lie outside its slice.
  const first = perAxis((axis) => (axis === across ? slice : strokes[0].voxels[0][axis]));
  const beside = (along: number): Voxel => perAxis((axis) => first[axis] + Number(axis === along));
  const [here, ...others] = [first, ...VIEW_AXES[view].slice(0, 2).map(beside)].map((voxel) => toChanged(warp, voxel));
  const isLevel = (axis: number): boolean => others.every((other) => Math.abs(other[axis] - here[axis]) < 0.01);
  const after = VIEWS.find((each) => isLevel(VIEW_AXES[each][2])) ?? view;
  return { view: after, slice: nearestVoxel(here)[VIEW_AXES[after][2]] };
}

interface Sketched {
  readonly interaction: Interaction;
  readonly mask: Mask;
  /** What `outlinedErrors` gives. */
  readonly errors: Mask | null;
}

/**
 * Strokes move point by point. Where that takes an exact sketch off the lattice, rounding would open gaps between it
 * and the outline, and so it is drawn anew along the rim of the moved error. Null if nothing is left to draw.
 */
export function carryInteraction(source: Sketched, warp: Warp, grid: Grid, mask: Mask): Interaction | null {
  const { interaction, errors } = source;
  const plane = planeAfter(interaction, warp);
  let drawing = movedPointByPoint(interaction, warp, grid);
  const staysOnLattice = (voxel: Voxel): boolean =>
    toChanged(warp, voxel).every((index) => Math.abs(index - Math.round(index)) < 1e-3);
  if (errors && !drawnVoxels(interaction).every(staysOnLattice)) {
    const corrected = warpMask(difference(inSlice(source.mask, interaction), errors), warp)();
    drawing = sketchOver(inSlice(difference(mask, corrected), plane), drawing, plane, mask, grid);
  }
  if (drawing.strokes.length === 0) return null;
  if (interaction.kind !== 'box3d') return interactionOf({ ...interaction, ...plane }, drawing, grid);
  const { start, size } = drawnBox(drawing);
  const slice = plane.view === 'axial' ? plane.slice : start[2] + (size[2] >> 1);
  return interactionOf({ ...interaction, slice }, drawing, grid);
}
