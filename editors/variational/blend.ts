// The new surface, as the zero level of a weighted sum of three estimates of each cell's distance to it. Each alone
// has a fault: the smoothest surface does not close over a bulge, the moved one keeps a leak's shape, and the carried
// stroke ignores how the object changes from slice to slice.
import type { Intent } from 'segsim/editor';
import { depthsIn } from '../shared/depth.js';
import type { Extent } from '../shared/extent.js';
import type { Influence } from '../shared/influence.js';
import type { Outline } from './outline.js';

/** The weight of the smoothest surface, against 1 for the moved one. */
const SMOOTHEST_WEIGHT = 1.3;
/** The old surface moves by `share` of the sketched error, which fades over so many of its depths and of slices. */
const MOVED = { share: 1.2, depths: 3, slices: 1 };
/** The stroke recedes by `taper` for each mm from its slice, and counts up to so many radii and depths from itself. */
const CARRIED = { weight: 2.5, taper: 0.6, radii: 1.5, depths: 1.8 };
/** What each mm to the side of the region counts against a cell. */
const ASIDE = 1.1;
/** What each mm from the sketch's slice counts for a cell. Objects are mostly convex, so what is missing ends sooner. */
const ONWARD = { add: -0.2, remove: 0.4 };
/** What each such mm counts against it, for each of three reasons for doubt. */
const DOUBT = { baseEnds: 2, liesFlat: 0.8, shielded: 0.7 };
/** No cell changes that lies deeper under the old surface than this many clear depths. */
const DEPTH_LIMIT = 2.5;
/** A region is taken to be no deeper than this many times its mean depth, whatever a corner of it reaches. */
const PEAK_LIMIT = 4;
/** Rounding must not decide about a cell that lies on the new surface. */
const TIE_PIXELS = 1e-4;

/** The region's depth beyond its first pixel. A skin of one pixel is as likely chance as part of a larger error. */
export function clearDepthMm({ depthsMm, deepestMm, pixelMm }: Extent): number {
  const meanMm = depthsMm.reduce((sum, mm) => sum + mm) / depthsMm.length;
  return Math.min(deepestMm - pixelMm, PEAK_LIMIT * (meanMm - pixelMm));
}

interface Evidence {
  readonly influence: Influence;
  readonly extent: Extent;
  readonly outline: Outline;
  /** Negative on the side of the smoothest surface that gets the intended value. */
  readonly smoothestMm: (cell: number) => number;
  readonly intent: Intent;
  readonly reach: number;
}

/** The signs in the old mask that the error does not go on to a cell, weighted as in `DOUBT`. */
function doubtOf({ influence: { block }, outline: { base } }: Evidence): (cell: number) => number {
  const [{ changeable, region, slice }, plane] = [block, block.strides[2]];
  const shareOf = (cells: readonly number[], shift: number): number =>
    cells.reduce((count, cell) => count + changeable[cell + shift], 0) / Math.max(cells.length, 1);
  // A region that rests on the old surface on one side is a layer on it, and says little about the other side.
  const [flatBelow, flatAbove] = [plane, -plane].map((shift) => 1 - shareOf(region, shift));
  // Where the base is missing from a slice, the object or the background ends there, and so does what adjoins it.
  const baseEnds: number[] = [];
  return (cell) => {
    const own = Math.floor(cell / plane);
    baseEnds[own] ??= shareOf(base, own * plane);
    let isShielded = false;
    for (let between = Math.min(own, slice) + 1; between < Math.max(own, slice) && !isShielded; between++) {
      isShielded = !changeable[cell + (between - own) * plane];
    }
    const flat = own > slice ? flatAbove : flatBelow;
    return DOUBT.baseEnds * baseEnds[own] + DOUBT.liesFlat * flat + DOUBT.shielded * Number(isShielded);
  };
}

/** Whether a cell gets the intended value. */
export function blendedShape(evidence: Evidence): (cell: number) => boolean {
  const { influence, extent, outline, smoothestMm, intent, reach } = evidence;
  const { block, errorMm } = influence;
  const [plane, stepMm, clearMm] = [block.strides[2], block.spacingMm[2], clearDepthMm(extent)];
  const [depthOf, doubt] = [depthsIn(block), doubtOf(evidence)];
  const fadeMm = MOVED.depths * extent.deepestMm + MOVED.slices * stepMm;
  const mostMm = Math.min(CARRIED.radii * outline.radiusMm + extent.pixelMm, CARRIED.depths * clearMm);
  return (cell) => {
    const [pixel, depthMm] = [cell % plane, depthOf(cell)];
    if (depthMm > DEPTH_LIMIT * clearMm + TIE_PIXELS * extent.pixelMm) return false;
    const awayMm = (Math.abs(Math.floor(cell / plane) - block.slice) * stepMm) / reach;
    const movedMm =
      MOVED.share * errorMm(block.slice * plane + pixel) * Math.exp(-2 * (awayMm / fadeMm) ** 2) - depthMm;
    const carriedMm = Math.min(outline.toStrokesMm[pixel], mostMm) - CARRIED.taper * awayMm;
    const sumMm = movedMm + CARRIED.weight * outline.strokeShare * carriedMm - SMOOTHEST_WEIGHT * smoothestMm(cell);
    const againstMm = ASIDE * outline.toRegionMm[pixel] + (doubt(cell) - ONWARD[intent]) * awayMm;
    return sumMm - againstMm > TIE_PIXELS * extent.pixelMm;
  };
}
