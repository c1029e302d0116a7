import { lazy } from '../base/collections.js';
import { voxelVolumeMm3, type Grid } from '../volume/grid.js';
import { voxelCount, type Mask } from '../volume/mask.js';
import { errorFinder, type MaskError } from './errors.js';
import { evaluate, STEP_FORMULAS, type PairFacts, type MeasureSettings } from './formulas.js';
import type { StepMeasures } from './keys.js';
import { SurfaceTracker } from './surface-tracker.js';

/** A mask, and how it stands against the reference. */
export interface Situation {
  readonly grid: Grid;
  readonly reference: Mask;
  readonly mask: Mask;
  readonly errors: readonly MaskError[];
  readonly measures: StepMeasures;
}

const KEYS = Object.keys(STEP_FORMULAS) as (keyof typeof STEP_FORMULAS)[];

/** Assesses one mask after another against a reference. It is quickest where each differs little from the last. */
export function assessor(reference: Mask, grid: Grid, settings: MeasureSettings = {}): (mask: Mask) => Situation {
  const surfaces = new SurfaceTracker(reference, grid.spacingMm);
  const findErrors = errorFinder(reference);
  const refVoxels = voxelCount(reference);
  return (mask) => {
    const errors = findErrors(mask);
    surfaces.follow(mask);
    let [missingVoxels, largestVoxels] = [0, 0];
    for (const { intent, voxels } of errors) {
      if (intent === 'add') missingVoxels += voxels;
      largestVoxels = Math.max(largestVoxels, voxels);
    }
    const [forward, backward] = [surfaces.forward, surfaces.backward].map((tally) => lazy(() => tally.distances()));
    const known: PairFacts = {
      segVoxels: voxelCount(mask),
      refVoxels,
      sharedVoxels: refVoxels - missingVoxels,
      forward,
      backward,
      pooled: lazy(() => forward().pooledWith(backward())),
    };
    const largest_error_mm3 = largestVoxels * voxelVolumeMm3(grid.spacingMm);
    const measures = { ...evaluate(STEP_FORMULAS, KEYS, known, settings), largest_error_mm3 };
    return { grid, reference, mask, errors, measures };
  };
}
