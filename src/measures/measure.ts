import { lazy } from '../base/collections.js';
import { boundary } from '../kernels/boundary.js';
import { largestDistanceMm, NearestVoxel } from '../kernels/nearest.js';
import { voxelsIn, voxelVolumeMm3, type SpacingMm } from '../volume/grid.js';
import { intersect, subtract } from '../volume/mask-algebra.js';
import { isEmpty, voxelCount, type Mask } from '../volume/mask.js';
import type { Distances } from './distances.js';
import { DEFAULT_MATCH, evaluate, FORMULAS, type FullPairFacts, type MeasureSettings } from './formulas.js';
import type { PairMeasureKey, Measures } from './keys.js';
import { countObjects } from './objects.js';
import { baddeleyMm, meanDepthMm, principalVarianceMm2 } from './shape.js';
import { surfaceDice } from './surface-dice.js';
import { Tally } from './tally.js';

export type { MeasureSettings };

/** The named measures of a segmentation against a reference on one grid. Only what they need is computed. */
export function measureMasks<Key extends PairMeasureKey>(
  seg: Mask,
  ref: Mask,
  spacingMm: SpacingMm,
  keys: readonly Key[],
  settings: MeasureSettings = {},
): Measures<Key> {
  return evaluate<Key, FullPairFacts>(FORMULAS, keys, factsOf(seg, ref, spacingMm, settings), settings);
}

/** Why some measures of this pair are null; null where all of them exist. */
export function nullReason(seg: Mask, ref: Mask): string | null {
  if (isEmpty(seg) === isEmpty(ref)) return null;
  return `the ${isEmpty(seg) ? 'segmentation' : 'reference'} is empty`;
}

function factsOf(
  seg: Mask,
  ref: Mask,
  spacingMm: SpacingMm,
  { match = DEFAULT_MATCH }: MeasureSettings,
): FullPairFacts {
  const [segEdge, refEdge] = [seg, ref].map((mask) => lazy(() => boundary(mask)));
  const [toSegEdge, toRefEdge] = [segEdge, refEdge].map((edge) => lazy(() => new NearestVoxel(edge(), spacingMm)));
  const distances = (from: Mask, target: NearestVoxel): Distances => new Tally().addDistances(from, target).distances();
  const forward = lazy(() => distances(segEdge(), toRefEdge()));
  const backward = lazy(() => distances(refEdge(), toSegEdge()));
  return {
    segVoxels: voxelCount(seg),
    refVoxels: voxelCount(ref),
    sharedVoxels: voxelCount(intersect(seg, ref)),
    gridVoxels: voxelsIn(ref.size),
    voxelMm3: voxelVolumeMm3(spacingMm),
    forward,
    backward,
    pooled: lazy(() => forward().pooledWith(backward())),
    over: lazy(() => distances(boundary(subtract(seg, ref)), toRefEdge())),
    under: lazy(() => distances(boundary(subtract(ref, seg)), toSegEdge())),
    regionHausdorffMm: () =>
      Math.max(largestDistanceMm(subtract(seg, ref), toRefEdge()), largestDistanceMm(subtract(ref, seg), toSegEdge())),
    baddeleyMm: () => baddeleyMm(seg, ref, spacingMm),
    surfaceDice: (toleranceMm) => surfaceDice(seg, ref, spacingMm, toleranceMm),
    objects: lazy(() => countObjects(seg, ref, match)),
    meanDepthsMm: () => [meanDepthMm(seg, spacingMm), meanDepthMm(ref, spacingMm)],
    principalVariancesMm2: () => [principalVarianceMm2(seg, spacingMm), principalVarianceMm2(ref, spacingMm)],
  };
}
