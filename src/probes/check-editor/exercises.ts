// The tasks that check-editor sets: one plain error each, in a case so lopsided that no mix-up of axes goes unseen.
import { lazy, range } from '../../base/collections.js';
import { seededRandom } from '../../base/random.js';
import { ellipsoid, maskOfSolids, paint, type Solid } from '../../cases/phantom/solids.js';
import {
  SLICE_GESTURES,
  type Gesture,
  type Intent,
  type Interaction,
  type SliceGesture,
} from '../../editing/contract.js';
import { interactionOf } from '../../user/gestures/index.js';
import { boxAround, lastVoxel } from '../../volume/box.js';
import { toDense } from '../../volume/dense.js';
import { IDENTITY_DIRECTION, offsetOf, pointOf, voxelsIn, type Grid, type Voxel } from '../../volume/grid.js';
import type { Image } from '../../volume/image.js';
import { subtract } from '../../volume/mask-algebra.js';
import { hasOffset, maskOfVoxels, voxelsOf, type Mask } from '../../volume/mask.js';
import { pixelOf, VIEW_AXES, VIEWS, voxelInSlice, type Pixel, type View } from '../../volume/view.js';

export interface Exercise {
  /** Exercises of one name are the same case, so an editor may cache what it computes from its image. */
  readonly name: string;
  readonly grid: Grid;
  readonly image: Image;
  readonly mask: Mask;
  /** What a perfect edit would change. */
  readonly error: Mask;
  readonly interaction: Interaction;
  /** A voxel in the middle of the error, in the interaction's slice. */
  readonly middle: Voxel;
  /** A second step, far from the first. */
  readonly next?: Interaction;
}

export const GRID: Grid = {
  size: [72, 60, 48],
  spacingMm: [0.9, 1.1, 1.5],
  originMm: [-20, 35, 110],
  direction: IDENTITY_DIRECTION,
};

/** The lobe's indices differ, lie off every middle, and fit on every axis: a mix-up lands elsewhere on the grid. */
const LOBE_CENTRE: Voxel = [17, 38, 8];
function solidAt(centre: Voxel, ...radiiMm: [number, number, number]): Solid {
  const [l, p, s] = pointOf(centre, GRID);
  return ellipsoid([l, p, s], radiiMm);
}
const BODY_CENTRE: Voxel = [32, 41, 9];
const BODY = solidAt(BODY_CENTRE, 11, 10, 9);
const LOBE = solidAt(LOBE_CENTRE, 6.5, 5.5, 5.5);
/** A second object, right in the mask and far from the error, which no edit has reason to touch. */
const BYSTANDER_CENTRE: Voxel = [38, 27, 40];
const BYSTANDER = solidAt(BYSTANDER_CENTRE, 7, 6, 6);

/** The depth of the body, which no fair edit that adds takes away. */
export const core = lazy(() => maskOfSolids([solidAt(BODY_CENTRE, 5, 5, 4)], GRID));

/** A noisy scan in which the solids are bright. */
function scanOf(solids: readonly Solid[]): Image {
  const random = seededRandom('check-editor');
  const values = new Float32Array(voxelsIn(GRID.size)).fill(20);
  for (const solid of solids) paint(values, GRID, solid, 160);
  return { size: GRID.size, data: Int16Array.from(values, (value) => Math.round(value + random.uniform(-8, 8))) };
}

/** The strokes' voxels and the marks with which each gesture points at an error, in the slice through `centre`. */
function drawings(
  error: Mask,
  mask: Mask,
  view: View,
  centre: Voxel,
): Record<SliceGesture, { voxels: Voxel[]; marks: Voxel[] }> {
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
  const box = boxAround(piece);
  return {
    sketch: { voxels: rim.length > 0 ? rim : ring, marks: [middle] },
    click: { voxels: [middle], marks: [] },
    scribble: { voxels: range(3).map((step) => voxelInSlice([u0, v0 + step - 1], view, slice)), marks: [] },
    box: { voxels: [box.start, lastVoxel(box)], marks: [middle] },
    lasso: { voxels: ring, marks: [middle] },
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

/** An interaction of each kind, and the voxel in the middle of what they point at. */
function pointedAt(
  error: Mask,
  mask: Mask,
  intent: Intent,
  view: View,
  centre: Voxel,
): Pick<Exercise, 'interaction' | 'middle'>[] {
  const drawn = drawings(error, mask, view, centre);
  const slice = centre[VIEW_AXES[view][2]];
  return SLICE_GESTURES.map((kind) => {
    const { voxels, marks } = drawn[kind];
    const closed = kind === 'lasso' || (kind === 'sketch' && voxels.length === drawn.lasso.voxels.length);
    const aim = { kind, intent, view, slice };
    return {
      middle: drawn.click.voxels[0],
      interaction: interactionOf(aim, { strokes: [{ closed, voxels }], marks }, GRID),
    };
  });
}

function exercisesFor(intent: Intent): Exercise[] {
  const [bare, lobed] = [
    [BODY, BYSTANDER],
    [BODY, BYSTANDER, LOBE],
  ];
  const image = scanOf(intent === 'add' ? lobed : bare);
  const mask = maskOfSolids(intent === 'add' ? bare : lobed, GRID);
  const error = subtract(maskOfSolids(lobed, GRID), maskOfSolids(bare, GRID));
  return VIEWS.flatMap((view) => pointedAt(error, mask, intent, view, LOBE_CENTRE)).map((each) => {
    return { name: `check-${intent}`, grid: GRID, image, mask, error, ...each };
  });
}

const allExercises = lazy(() => [...exercisesFor('add'), ...exercisesFor('remove')]);

/** Each gesture in each view, once to add a missed lobe and once to remove a leak. */
export const exercisesOf = (gestures: readonly Gesture[]): Exercise[] =>
  allExercises().filter(({ interaction }) => gestures.includes(interaction.kind));

/** For each gesture, the lobe is added and then the other object removed. */
export function twoStepExercises(gestures: readonly Gesture[]): Exercise[] {
  const firsts = exercisesOf(gestures).filter(
    ({ interaction: { intent, view } }) => intent === 'add' && view === 'axial',
  );
  const seconds = pointedAt(maskOfSolids([BYSTANDER], GRID), firsts[0].mask, 'remove', 'axial', BYSTANDER_CENTRE);
  return firsts.map((first) => ({
    ...first,
    next: seconds[SLICE_GESTURES.findIndex((kind) => kind === first.interaction.kind)].interaction,
  }));
}

/** An exercise as a case of another size and spacing, which an editor has to forget. */
export function onOtherGrid(exercise: Exercise): Exercise {
  const grid: Grid = { ...GRID, size: [60, 72, 48], spacingMm: [1.3, 0.7, 2] };
  const mask = maskOfVoxels(voxelsOf(exercise.mask), grid.size);
  const data = Int16Array.from(toDense(mask), (set) => 20 + 140 * set);
  const interaction = interactionOf(exercise.interaction, exercise.interaction, grid);
  return { ...exercise, name: 'check-other', grid, mask, image: { size: grid.size, data }, interaction };
}
