// Section 3.1 of the sketch-editing paper: which error would the user correct?
import { memoized } from '../base/collections.js';
import type { Component } from '../kernels/components.js';
import type { CaseSituation } from '../measures/assess-case.js';
import type { MaskError } from '../measures/errors.js';
import { sameMask } from '../volume/mask.js';
import { bitsOf, packedIfRagged } from '../volume/packed.js';
import { errorDepths, isSpeck } from './error-depths.js';
import { SHORTLIST, shortlist, shortlistBy, type Rated, type Weights } from './rating.js';

/** The best few of the candidates, best first. */
export type ErrorChoice = (
  candidates: readonly MaskError[],
  situation: CaseSituation,
  weights: Weights,
) => Rated<MaskError>[];

export const compactness = ({ voxels, boundaryVoxels }: Component): number => voxels / Math.max(boundaryVoxels, 1);

const largerThenFirst = (a: MaskError, b: MaskError): number => b.voxels - a.voxels || a.first - b.first;

/** Eq. 1: a large, compact error rates highest. */
export const errorsByVolume: ErrorChoice = (candidates, _, { alpha, beta }) => {
  let [maxVoxels, maxCompactness] = [0, 0];
  for (const error of candidates) {
    maxVoxels = Math.max(maxVoxels, error.voxels);
    maxCompactness = Math.max(maxCompactness, compactness(error));
  }
  const rate = (error: MaskError): number =>
    alpha * (error.voxels / maxVoxels) + beta * (compactness(error) / maxCompactness);
  return shortlistBy(candidates, rate, largerThenFirst);
};

/** Eq. 2: the error that reaches farthest from the other mask rates highest, with that depth in mm. */
export const errorsByDepth: ErrorChoice = (candidates, situation) => {
  const depthMmOf = errorDepths(situation);
  let deepestMm: number[] = [];
  const rated: Rated<MaskError>[] = [];
  function rate(error: MaskError): void {
    const floorMm = deepestMm.length < SHORTLIST ? 0 : Math.max(deepestMm[SHORTLIST - 1] - 1e-6, 0);
    const depthMm = depthMmOf(error, floorMm);
    if (depthMm <= floorMm) return;
    rated.push({ item: error, rating: depthMm });
    deepestMm = [...deepestMm, depthMm].sort((a, b) => b - a).slice(0, SHORTLIST);
  }
  // Large errors go first, since they soon raise the depth below which no error needs an exact figure.
  const large = candidates.filter((error) => !isSpeck(error));
  for (const error of large.sort(largerThenFirst)) rate(error);
  for (let i = candidates.length - 1; i >= 0; i--) if (isSpeck(candidates[i])) rate(candidates[i]);
  return shortlist(rated, largerThenFirst);
};

/** A copy that does not keep the other errors of its step in memory. */
const copyOf = memoized(({ size, runs, voxels, label }: MaskError) => {
  const packed = packedIfRagged({ size, runs });
  return { mask: bitsOf(packed) ? packed : { size, runs: runs.slice() }, voxels, label };
});

/** The errors that a user has tried, by their exact voxels. */
export class TriedErrors {
  private readonly byFirstVoxel = new Map<number, ReturnType<typeof copyOf>[]>();

  add(error: MaskError): void {
    this.byFirstVoxel.set(error.first, [...(this.byFirstVoxel.get(error.first) ?? []), copyOf(error)]);
  }

  has(error: MaskError): boolean {
    const alike = this.byFirstVoxel.get(error.first);
    if (!alike) return false;
    return alike.some(
      ({ mask, voxels, label }) => label === error.label && voxels === error.voxels && sameMask(mask, error),
    );
  }
}
