// How a case's masks stand against its reference: label by label, and without the voxels that are ignored.
import { largest, partialMean } from '../base/summary-statistics.js';
import { voxelVolumeMm3, type Grid, type GridSize } from '../volume/grid.js';
import { mapLabels, maskOfLabel, ONLY_LABEL, unionOfAll, type LabelMasks } from '../volume/label-masks.js';
import { subtract, union } from '../volume/mask-algebra.js';
import { emptyMask, isEmpty, type Mask } from '../volume/mask.js';
import { assessor, type Situation } from './assess.js';
import { errorsIn } from './errors.js';
import type { MeasureSettings } from './formulas.js';
import { STEP_MEASURES, type StepMeasures } from './keys.js';

export interface CaseSituation extends Situation {
  /**
   * Where labels are corrected together: how each of them stands. `mask` and `reference` are then the voxels that have
   * any label, `errors` are those of all labels, and `measures` are means over the reference's labels.
   */
  readonly labels?: ReadonlyMap<number, Situation>;
}

export interface AssessedMasks extends CaseSituation {
  /** As they were given, and so with any ignored voxels. */
  readonly masks: LabelMasks;
}

/** What masks are held against. A `Case` is one. */
export interface Truth {
  readonly grid: Grid;
  readonly reference: Mask;
  readonly labels?: { readonly reference: LabelMasks };
  readonly ignored?: Mask;
}

const scoredPart = (mask: Mask, { ignored }: Truth): Mask => (ignored ? subtract(mask, ignored) : mask);

/** A voxel that belongs to another label is that label's error to add, and so no error of this one to remove. */
function labelAssessor(
  label: number,
  reference: Mask,
  truth: Truth,
  settings: MeasureSettings,
): (mask: Mask) => Situation {
  const { grid } = truth;
  const assess = assessor(reference, grid, { ...settings, label });
  let latest: { readonly given: Mask; readonly situation: Situation } | undefined;
  return (given) => {
    if (given === latest?.given) return latest.situation;
    const mask = scoredPart(given, truth);
    const alone = assess(mask);
    const errors = [
      ...alone.errors.filter(({ intent }) => intent === 'add'),
      ...errorsIn(subtract(mask, truth.reference), 'remove', label),
    ];
    const largest_error_mm3 = Math.max(0, largest(errors.map(({ voxels }) => voxels))) * voxelVolumeMm3(grid.spacingMm);
    const measures = { ...alone.measures, largest_error_mm3 };
    latest = { given, situation: { grid, reference, mask, errors, measures } };
    return latest.situation;
  };
}

/** A label that the mask lacks has no distances, so their mean is over the other labels. */
function meanOver(labels: readonly Situation[]): StepMeasures {
  const scored = labels.filter(({ reference }) => !isEmpty(reference));
  const means = STEP_MEASURES.map((key) => [key, partialMean(scored.map(({ measures }) => measures[key])).mean]);
  const largest_error_mm3 = largest(labels.map(({ measures }) => measures.largest_error_mm3 ?? 0));
  return { ...Object.fromEntries(means), largest_error_mm3 };
}

/** Gives the voxels that have any label. Only the labels that have changed since the last call are looked at. */
function foregroundTracker(size: GridSize): (masks: LabelMasks) => Mask {
  let [latest, foreground]: [LabelMasks, Mask] = [new Map(), emptyMask(size)];
  return (masks) => {
    const changed = [...masks.keys()].filter((label) => masks.get(label) !== latest.get(label));
    const [before, after] = [latest, masks].map((each) =>
      unionOfAll(
        changed.flatMap((label) => each.get(label) ?? []),
        size,
      ),
    );
    latest = masks;
    return (foreground = union(subtract(foreground, before), after));
  };
}

/** Assesses one state of a case after another. A label whose mask is the same object as before costs nothing. */
export function caseAssessor(truth: Truth, settings: MeasureSettings = {}): (masks: LabelMasks) => AssessedMasks {
  const { grid, reference } = truth;
  if (!truth.labels) {
    const assess = assessor(reference, grid, settings);
    return (masks) => Object.assign(assess(scoredPart(maskOfLabel(masks, ONLY_LABEL), truth)), { masks });
  }
  const assessors = mapLabels(truth.labels.reference, (own, label) => labelAssessor(label, own, truth, settings));
  const foregroundOf = foregroundTracker(grid.size);
  return (masks) => {
    const labels = mapLabels(assessors, (assess, label) => assess(maskOfLabel(masks, label)));
    const errors = [...labels.values()].flatMap((each) => each.errors);
    const mask = scoredPart(foregroundOf(masks), truth);
    return { grid, reference, mask, errors, measures: meanOver([...labels.values()]), labels, masks };
  };
}
