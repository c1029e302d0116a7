// Which error, and which piece of it, an action was aimed at. A person does not say, so it is read from the drawing.
import { memoized } from '../base/collections.js';
import { mean } from '../base/summary-statistics.js';
import { components } from '../kernels/components.js';
import { NearestVoxel } from '../kernels/nearest.js';
import { reslice } from '../kernels/reslice.js';
import type { CaseSituation } from '../measures/assess-case.js';
import type { MaskError } from '../measures/errors.js';
import { canvasAround, type Canvas } from '../user/canvas.js';
import { DRAW } from '../user/gestures/index.js';
import type { Aim } from '../user/gestures/interaction.js';
import { situationOf } from '../user/labels.js';
import type { Piece } from '../user/pieces.js';
import type { Drawing } from '../user/sketch.js';
import type { Move } from '../user/user.js';
import { boxAround, lastVoxel, wholeBox, type Box } from '../volume/box.js';
import type { Grid, Voxel } from '../volume/grid.js';
import { boundingBox, slab } from '../volume/mask.js';
import { inViewOrder, pixelOf, voxelInSlice } from '../volume/view.js';

/** A drawing farther than this from every error is aimed at none. */
const STRAY_MM = 20;
/** Of two pieces beside a drawing, the one that is e times as large counts as this much nearer. */
const SIZE_MM = 0.5;
/** So many of the nearest pieces are compared with the drawing in full. */
const FINALISTS = 3;
/** A drawing is measured at about so many of its points. */
const SAMPLES = 32;

export interface Target {
  readonly error: MaskError;
  /** A box in 3D counts as the box that it has in its axial slice, and has no piece. */
  readonly aim: Aim;
  readonly drawn: Drawing;
  /** What an expert with a steady hand would draw there. */
  readonly ideal: Drawing;
  readonly on: { readonly piece: Piece; readonly canvas: Canvas } | null;
}

export const voxelsDrawn = ({ strokes }: Drawing): Voxel[] => strokes.flatMap(({ voxels }) => voxels);

function sampleOf(drawing: Drawing): Voxel[] {
  const voxels = voxelsDrawn(drawing);
  return voxels.filter((_, i) => i % Math.ceil(voxels.length / SAMPLES) === 0);
}

/** The mean distance within the slice from one drawing's points to the nearest of another's. */
export function distanceMm(from: Drawing, to: Drawing, { view }: Aim, grid: Grid): number {
  const [stepU, stepV] = inViewOrder(grid.spacingMm, view);
  const pixels = voxelsDrawn(to).map((voxel) => pixelOf(voxel, view));
  const squaredFrom = ([u, v]: readonly number[]): number =>
    pixels.reduce((least, at) => Math.min(least, ((at[0] - u) * stepU) ** 2 + ((at[1] - v) * stepV) ** 2), Infinity);
  return mean(sampleOf(from).map((voxel) => Math.sqrt(squaredFrom(pixelOf(voxel, view)))));
}

/** Each sampled point's distance to a piece, 0 inside it. */
export function distancesToPieceMm(drawing: Drawing, { view, slice, pixels }: Piece, grid: Grid): number[] {
  const nearest = new NearestVoxel(pixels, inViewOrder(grid.spacingMm, view));
  return sampleOf(drawing).map((voxel) => Math.sqrt(nearest.squaredFrom(...pixelOf(voxel, view), slice)));
}

const boxOf = memoized((error: MaskError) => boundingBox(error) ?? wholeBox(error.size));

/** A box's lowest and highest corner within a slice, whichever two were drawn. */
function cornersOf(box: Box, { view, slice }: Aim): Drawing {
  const voxels = [box.start, lastVoxel(box)].map((corner) => voxelInSlice(pixelOf(corner, view), view, slice));
  return { strokes: [{ closed: false, voxels }], marks: [] };
}

const leastBy = <Item>(items: readonly Item[], costOf: (item: Item) => number, count = 1): Item[] =>
  items
    .map((item) => ({ item, cost: costOf(item) }))
    .sort((a, b) => a.cost - b.cost)
    .slice(0, count)
    .map(({ item }) => item);

function targetOfBox3d(errors: readonly MaskError[], drawing: Drawing, aim: Aim, { spacingMm }: Grid): Target | null {
  const box = boxAround(voxelsDrawn(drawing));
  const apartMm = (a: Voxel, b: Voxel): number => Math.hypot(...spacingMm.map((mm, axis) => mm * (a[axis] - b[axis])));
  const error = leastBy(
    errors,
    (each) => apartMm(boxOf(each).start, box.start) + apartMm(lastVoxel(boxOf(each)), lastVoxel(box)),
  ).at(0);
  const [drawn, ideal] = [box, error ? boxOf(error) : box].map((each) => cornersOf(each, aim));
  return error ? { error, aim: { ...aim, kind: 'box' }, drawn, ideal, on: null } : null;
}

function piecesIn(error: MaskError, { view, slice }: Aim): Piece[] {
  const { start, size } = boxOf(error);
  const [first, count] = [start, size].map((each) => inViewOrder(each, view)[2]);
  if (slice < first || slice >= first + count) return [];
  return components(slab(reslice(error, view), slice, slice), 'slice').map((pixels) => ({ view, slice, pixels }));
}

/** Null where the move's slice has no error of its intent near the drawing. */
export function targetOf(
  { interaction, label }: Pick<Move, 'interaction' | 'label'>,
  whole: CaseSituation,
): Target | null {
  const [{ kind, intent, view, slice }, { grid }] = [interaction, whole];
  const aim = { kind, intent, view, slice };
  const errors = whole.errors.filter((error) => error.intent === intent && error.label === label);
  if (voxelsDrawn(interaction).length === 0) return null;
  if (kind === 'box3d') return targetOfBox3d(errors, interaction, aim, grid);

  const drawn = kind === 'box' ? cornersOf(boxAround(voxelsDrawn(interaction)), aim) : interaction;
  const near = errors
    .flatMap((error) => piecesIn(error, aim).map((piece) => ({ error, piece })))
    .map((each) => ({ ...each, mm: mean(distancesToPieceMm(drawn, each.piece, grid)) }))
    .filter(({ mm }) => mm <= STRAY_MM || kind === 'box');
  const pointsAt = kind === 'click' || kind === 'scribble';
  const finalists = leastBy(
    near,
    ({ piece, mm }) => (mm === 0 ? -Infinity : mm - SIZE_MM * Math.log(piece.pixels.voxels)),
    pointsAt ? 1 : FINALISTS,
  ).map(({ error, piece }): Target => {
    const canvas = canvasAround(piece, situationOf(error, whole).mask, grid.spacingMm);
    return { error, aim, drawn, ideal: DRAW[kind](canvas), on: { piece, canvas } };
  });
  const misfitMm = ({ ideal }: Target): number =>
    distanceMm(drawn, ideal, aim, grid) + distanceMm(ideal, drawn, aim, grid);
  return leastBy(finalists, misfitMm).at(0) ?? null;
}
