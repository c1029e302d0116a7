import { lazy } from '../base/collections.js';
import { boundary } from '../kernels/boundary.js';
import { DistanceField } from '../kernels/distance-field.js';
import { largestDistanceMm } from '../kernels/nearest.js';
import { voxelsIn, voxelVolumeMm3, type SpacingMm } from '../volume/grid.js';
import { intersect, subtract } from '../volume/mask-algebra.js';
import { isEmpty, voxelCount, type Mask } from '../volume/mask.js';
import { surfaceFigures } from './distances.js';
import { DEFAULT_MATCH, evaluate, FORMULAS, nearMmOf, type FullPairFacts, type MeasureSettings } from './formulas.js';
import type { PairMeasureKey, Measures } from './keys.js';
import { countObjects } from './objects.js';
import { baddeleyMm, meanDepthMm, principalVarianceMm2 } from './shape.js';
import { surfaceDice } from './surface-dice.js';
import { distancesFrom } from './tally.js';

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

function factsOf(seg: Mask, ref: Mask, spacingMm: SpacingMm, settings: MeasureSettings): FullPairFacts {
  const [segEdge, refEdge] = [seg, ref].map((mask) => lazy(() => boundary(mask)));
  const [toSegEdge, toRefEdge] = [segEdge, refEdge].map((edge) => lazy(() => new DistanceField(edge(), spacingMm)));
  const forward = lazy(() => distancesFrom(segEdge(), toRefEdge()));
  const backward = lazy(() => distancesFrom(refEdge(), toSegEdge()));
  return {
    segVoxels: voxelCount(seg),
    refVoxels: voxelCount(ref),
    sharedVoxels: voxelCount(intersect(seg, ref)),
    gridVoxels: voxelsIn(ref.size),
    voxelMm3: voxelVolumeMm3(spacingMm),
    surfaces: lazy(() => surfaceFigures(forward(), backward(), nearMmOf(settings))),
    forward,
    backward,
    pooled: lazy(() => forward().pooledWith(backward())),
    over: lazy(() => distancesFrom(boundary(subtract(seg, ref)), toRefEdge())),
    under: lazy(() => distancesFrom(boundary(subtract(ref, seg)), toSegEdge())),
    regionHausdorffMm: () =>
      Math.max(
        largestDistanceMm(subtract(seg, ref), toRefEdge().nearest),
        largestDistanceMm(subtract(ref, seg), toSegEdge().nearest),
      ),
    baddeleyMm: () => baddeleyMm(seg, ref, spacingMm),
    surfaceDice: (toleranceMm) => surfaceDice(seg, ref, spacingMm, toleranceMm),
    objects: lazy(() => countObjects(seg, ref, settings.match ?? DEFAULT_MATCH)),
    meanDepthsMm: () => [meanDepthMm(seg, spacingMm), meanDepthMm(ref, spacingMm)],
    principalVariancesMm2: () => [principalVarianceMm2(seg, spacingMm), principalVarianceMm2(ref, spacingMm)],
  };
}
