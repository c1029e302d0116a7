// How much harm an edit did, beyond what the user's own hand asked for.
import { memoized } from '../../base/collections.js';
import { largest } from '../../base/summary-statistics.js';
import type { Interaction } from '../../editing/contract.js';
import type { CaseSituation } from '../../measures/assess-case.js';
import { assessor, type Situation } from '../../measures/assess.js';
import type { StepMeasures } from '../../measures/keys.js';
import { growBox } from '../../volume/box.js';
import { boxMask } from '../../volume/dense.js';
import { perAxis, type Grid } from '../../volume/grid.js';
import { difference, subtract, union } from '../../volume/mask-algebra.js';
import { emptyMask, isEmpty, voxelCount, type Mask } from '../../volume/mask.js';
import type { HarmMargins } from './stored.js';

export interface Harm {
  /** The larger loss, as a multiple of its margin. Above 1 the edit is harmful. */
  readonly severity: number;
  /** The voxels that were right and are wrong now, but for those near the stroke, as a share of the reference. */
  readonly spoiledShare: number;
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
  readonly margins: HarmMargins;
  readonly jitterMm: number;
}

/** Keeps what it has worked out for a label's reference, as the case's own assessor does. */
const assessorOf = memoized((reference: Mask) => memoized((grid: Grid) => assessor(reference, grid)));

/** The editor is not to blame for following a stroke that strayed, nor for a right change that raises a distance. */
function harmToLabel(before: Situation, after: Situation, asked: Mask, margins: HarmMargins): Harm {
  const { reference, grid } = before;
  const spoiled = subtract(difference(before.mask, after.mask), difference(before.mask, reference));
  const unasked = subtract(spoiled, asked);
  const baselines = [before.measures];
  if (severityOf(baselines, after.measures, margins) > 0) {
    const assess = assessorOf(reference)(grid);
    baselines.push(assess(difference(after.mask, unasked)).measures);
  }
  const severity = severityOf(baselines, after.measures, margins);
  return { severity, spoiledShare: voxelCount(unasked) / voxelCount(reference) };
}

/** In a label map the label that is harmed most counts, whether it is the one that was edited or a neighbour. */
export function harmOf(before: CaseSituation, interaction: Interaction, after: CaseSituation, judging: Judging): Harm {
  const asked = nearStrokes(interaction, judging.jitterMm, before.grid);
  const [was, now] = [before, after].map((whole) => [...(whole.labels?.values() ?? [whole])]);
  const harms = was.flatMap((own, at) =>
    own === now[at] || isEmpty(own.reference) ? [] : harmToLabel(own, now[at], asked, judging.margins),
  );
  const worst = (key: keyof Harm): number => largest([0, ...harms.map((harm) => harm[key])]);
  return { severity: worst('severity'), spoiledShare: worst('spoiledShare') };
}
