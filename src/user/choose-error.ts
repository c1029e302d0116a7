// Section 3.1 of the sketch-editing paper: which error would the user correct?
import { memoized } from '../base/collections.js';
import { largest } from '../base/summary-statistics.js';
import type { Component } from '../kernels/components.js';
import type { CaseSituation } from '../measures/assess-case.js';
import type { MaskError } from '../measures/errors.js';
import { referenceSurface } from '../measures/reference-surface.js';
import { sameMask, type Mask } from '../volume/mask.js';
import { depthGauge } from './depth.js';
import { situationOf } from './labels.js';
import { SHORTLIST, shortlist, type Rated, type Weights } from './rating.js';

/** The best few of the candidates, best first. */
export type ErrorChoice = (
  candidates: readonly MaskError[],
  situation: CaseSituation,
  weights: Weights,
) => Rated<MaskError>[];

export const compactness = ({ voxels, boundaryVoxels }: Component): number => voxels / Math.max(boundaryVoxels, 1);

const largerThenFirst = (a: MaskError, b: MaskError): number => b.voxels - a.voxels || a.runs[0] - b.runs[0];

/** Eq. 1: a large, compact error rates highest. */
export const errorsByVolume: ErrorChoice = (candidates, _, { alpha, beta }) => {
  const maxVoxels = largest(candidates.map(({ voxels }) => voxels));
  const maxCompactness = largest(candidates.map(compactness));
  const rate = (error: MaskError): number =>
    alpha * (error.voxels / maxVoxels) + beta * (compactness(error) / maxCompactness);
  return shortlist(
    candidates.map((item) => ({ item, rating: rate(item) })),
    largerThenFirst,
  );
};

/** Eq. 2: the error that reaches farthest from the other mask rates highest, with that depth in mm. */
export const errorsByDepth: ErrorChoice = (candidates, situation) => {
  const { spacingMm } = situation.grid;
  const gaugeOf = memoized((mask: Mask) => depthGauge(mask, spacingMm));
  function depthMmOf(error: MaskError, floorMm: number): number {
    const { mask, reference } = situationOf(error, situation);
    if (error.intent === 'add') return gaugeOf(mask)(error, error, floorMm);
    return referenceSurface(reference, spacingMm).largestDistanceMm(error, floorMm);
  }
  // Large errors go first, since they soon raise the depth below which no error needs an exact figure.
  let deepestMm: number[] = [];
  const rated: Rated<MaskError>[] = [];
  for (const error of candidates.toSorted(largerThenFirst)) {
    const floorMm = Math.max((deepestMm[SHORTLIST - 1] ?? 0) - 1e-6, 0);
    const depthMm = depthMmOf(error, floorMm);
    if (depthMm <= floorMm) continue;
    rated.push({ item: error, rating: depthMm });
    deepestMm = [...deepestMm, depthMm].sort((a, b) => b - a).slice(0, SHORTLIST);
  }
  return shortlist(rated, largerThenFirst);
};

/** The errors that a user has tried, by their exact voxels. */
export class TriedErrors {
  private readonly byFirstVoxel = new Map<number, (Mask & Pick<MaskError, 'label'>)[]>();

  add(error: MaskError): void {
    const kept = { size: error.size, label: error.label, runs: error.runs.slice() };
    this.byFirstVoxel.set(error.runs[0], [...(this.byFirstVoxel.get(error.runs[0]) ?? []), kept]);
  }

  has(error: MaskError): boolean {
    return (
      this.byFirstVoxel.get(error.runs[0])?.some((tried) => tried.label === error.label && sameMask(tried, error)) ??
      false
    );
  }
}
