// Section 3.2 of the sketch-editing paper: in which view and slice would the user correct an error?
import { lazy, memoized } from '../base/collections.js';
import { largest } from '../base/summary-statistics.js';
import { largestDistanceMm, NearestVoxel } from '../kernels/nearest.js';
import { reslice } from '../kernels/reslice.js';
import type { Situation } from '../measures/assess.js';
import type { MaskError } from '../measures/errors.js';
import type { Grid } from '../volume/grid.js';
import { isEmpty, slab, type Mask } from '../volume/mask.js';
import { inViewOrder, viewsOf, type View } from '../volume/view.js';
import { compactness } from './choose-error.js';
import { depthGauge, otherMask, type DepthGauge } from './depth.js';
import type { ErrorInView, Piece } from './pieces.js';
import type { Rated, Weights } from './rating.js';

/** A rating for each piece, in the order given, which is the order of ties. */
export type SliceRating = (
  views: readonly ErrorInView[],
  error: MaskError,
  situation: Situation,
  weights: Weights,
) => Rated<Piece>[];

function centrality({ slice }: Piece, { pieces }: ErrorInView): number {
  const [first, last] = [pieces[0].slice, pieces[pieces.length - 1].slice];
  return 1 - Math.abs(slice - (first + last) / 2) / (last - first + 1);
}

/** Eq. 3: a large, compact piece near the error's middle slice rates highest. */
export function slicesByArea(views: readonly ErrorInView[], { alpha, beta, gamma }: Weights): Rated<Piece>[] {
  const maxCompactness = largest(views.map(({ pieces }) => largest(pieces.map(({ pixels }) => compactness(pixels)))));
  return views.flatMap((view) => {
    const maxArea = largest(view.pieces.map(({ pixels }) => pixels.voxels));
    return view.pieces.map((piece) => ({
      item: piece,
      rating:
        alpha * (piece.pixels.voxels / maxArea) +
        beta * (compactness(piece.pixels) / maxCompactness) +
        gamma * centrality(piece, view),
    }));
  });
}

/** Eq. 4: a piece that reaches far from the other mask, near the error's middle slice, rates highest. */
export const slicesByDistance: SliceRating = (views, error, situation, { alpha, gamma }) =>
  views.flatMap((view) => {
    const distancesMm = pieceDistancesMm(view, otherMask(error.intent, situation), situation);
    const maxMm = largest(distancesMm);
    return view.pieces.map((piece, i) => ({
      item: piece,
      rating: alpha * (distancesMm[i] / maxMm) + gamma * centrality(piece, view),
    }));
  });

/** With its slices this far apart, the nearest voxel of a mask is in the same slice if that has any. */
const APART_MM = 1e100;

/** A mask in a view's order of axes, and the means to measure to it within a slice and in 3D. */
interface Gauges {
  readonly resliced: Mask;
  readonly inSlice: NearestVoxel;
  readonly depthMm: DepthGauge;
}

/** By view and spacing. Those of the reference serve every step. */
const gaugesOf = memoized<Mask, Record<string, Gauges>>(() => ({}));

function gaugesIn(view: View, mask: Mask, grid: Grid): Gauges {
  const [resliced, [uMm, vMm, acrossMm]] = [reslice(mask, view), inViewOrder(grid.spacingMm, view)];
  return {
    resliced,
    inSlice: new NearestVoxel(resliced, [uMm, vMm, APART_MM]),
    depthMm: depthGauge(resliced, [uMm, vMm, acrossMm]),
  };
}

/** Each piece's largest distance to the other mask within its slice or, where the slice holds none of it, in 3D. */
function pieceDistancesMm({ view, error, pieces }: ErrorInView, other: Mask, { grid }: Situation): number[] {
  const { resliced, inSlice, depthMm } = (gaugesOf(other)[`${view} ${grid.spacingMm}`] ??= gaugesIn(view, other, grid));
  const whole = lazy(() => reslice(error, view));
  return pieces.map(({ slice, pixels }) =>
    isEmpty(slab(resliced, slice, slice)) ? depthMm(pixels, whole) : largestDistanceMm(pixels, inSlice),
  );
}

/** People stay in a view for as long as it serves. */
export const rewardView = (rated: readonly Rated<Piece>[], view: View | undefined, reward: number): Rated<Piece>[] =>
  rated.map(({ item, rating }) => ({ item, rating: item.view === view ? rating * (1 + reward) : rating }));

/** The wanted views in the order of ties. A 2D image has its one view, whatever is wanted. */
export function usableViews({ size }: Grid, wanted: readonly View[]): readonly View[] {
  const possible = viewsOf(size);
  return possible.length === 1 ? possible : possible.filter((view) => wanted.includes(view));
}
