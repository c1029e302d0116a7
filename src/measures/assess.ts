import { lazy } from '../base/collections.js';
import { voxelVolumeMm3, type Grid } from '../volume/grid.js';
import { voxelCount, type Mask } from '../volume/mask.js';
import { errorFinder } from './error-tracker.js';
import type { MaskError } from './errors.js';
import { evaluate, nearMmOf, STEP_FORMULAS, type PairFacts, type MeasureSettings } from './formulas.js';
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

export interface AssessSettings extends MeasureSettings {
  /** In a label map, the label that the errors carry. */
  readonly label?: number;
}

const KEYS = Object.keys(STEP_FORMULAS) as (keyof typeof STEP_FORMULAS)[];

function totalsOf(errors: readonly MaskError[]): Record<'missingVoxels' | 'excessVoxels' | 'largestVoxels', number> {
  let [missingVoxels, excessVoxels, largestVoxels] = [0, 0, 0];
  for (let i = 0; i < errors.length; i++) {
    const { intent, voxels } = errors[i];
    if (intent === 'add') missingVoxels += voxels;
    else excessVoxels += voxels;
    largestVoxels = Math.max(largestVoxels, voxels);
  }
  return { missingVoxels, excessVoxels, largestVoxels };
}

/** Assesses one mask after another against a reference. It is quickest where each differs little from the last. */
export function assessor(reference: Mask, grid: Grid, settings: AssessSettings = {}): (mask: Mask) => Situation {
  const surfaces = lazy(() => new SurfaceTracker(reference, grid.spacingMm, nearMmOf(settings)));
  const findErrors = errorFinder(reference, settings.label);
  const refVoxels = voxelCount(reference);
  return (mask) => {
    const errors = findErrors(mask);
    const { missingVoxels, excessVoxels, largestVoxels } = totalsOf(errors);
    const known: PairFacts = {
      segVoxels: refVoxels - missingVoxels + excessVoxels,
      refVoxels,
      sharedVoxels: refVoxels - missingVoxels,
      surfaces: lazy(() => surfaces().follow(mask)),
    };
    const largest_error_mm3 = largestVoxels * voxelVolumeMm3(grid.spacingMm);
    const measures = { ...evaluate(STEP_FORMULAS, KEYS, known, settings), largest_error_mm3 };
    return { grid, reference, mask, errors, measures };
  };
}
