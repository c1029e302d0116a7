// How much harm an edit did, beyond what the user's own hand asked for.
import type { Interaction } from '../../editing/contract.js';
import type { Situation } from '../../measures/assess.js';
import type { StepMeasures } from '../../measures/keys.js';
import { growBox } from '../../volume/box.js';
import { boxMask } from '../../volume/dense.js';
import { perAxis, type Grid } from '../../volume/grid.js';
import { difference, subtract, union } from '../../volume/mask-algebra.js';
import { emptyMask, voxelCount, type Mask } from '../../volume/mask.js';
import type { HarmMargins } from './stored.js';

export interface Harm {
  /** The larger loss, as a multiple of its margin. Above 1 the edit is harmful. */
  readonly severity: number;
  /** The voxels that were right and are wrong now, apart from those by the stroke. */
  readonly spoiledVoxels: number;
}

/** The pixels within `jitterMm` of the strokes along both axes of their slice. */
function nearStrokes({ strokes, axis: across }: Interaction, jitterMm: number, { size, spacingMm }: Grid): Mask {
  const margin = perAxis((axis) => (axis === across ? 0 : Math.ceil(jitterMm / spacingMm[axis])));
  return strokes
    .flatMap(({ voxels }) => voxels)
    .map((start) => boxMask(growBox({ start, size: [1, 1, 1] }, margin), size))
    .reduce(union, emptyMask(size));
}

/** Measured from the worst of `baselines`. A mask that was emptied has lost all its Jaccard, and has no distance. */
export function severityOf(baselines: readonly StepMeasures[], after: StepMeasures, margins: HarmMargins): number {
  const loss = Math.min(...baselines.map(({ jaccard }) => jaccard ?? 0)) - (after.jaccard ?? 0);
  const rise = (after.hausdorff ?? 0) - Math.max(...baselines.map(({ hausdorff }) => hausdorff ?? Infinity));
  return Math.max(loss / margins.jaccard, rise / margins.hausdorff, 0);
}

export interface Judging {
  readonly assess: (mask: Mask) => Situation;
  readonly margins: HarmMargins;
  readonly jitterMm: number;
}

/** The editor is not to blame for following a stroke that strayed, nor for a right change that raises a distance. */
export function harmOf(before: Situation, interaction: Interaction, after: Situation, judging: Judging): Harm {
  const { assess, margins, jitterMm } = judging;
  const spoiled = subtract(difference(before.mask, after.mask), difference(before.mask, before.reference));
  const unasked = subtract(spoiled, nearStrokes(interaction, jitterMm, before.grid));
  const baselines = [before.measures];
  if (severityOf(baselines, after.measures, margins) > 0)
    baselines.push(assess(difference(after.mask, unasked)).measures);
  return { severity: severityOf(baselines, after.measures, margins), spoiledVoxels: voxelCount(unasked) };
}
