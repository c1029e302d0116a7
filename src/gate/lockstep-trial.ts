// The measures of an editor's answers to the recorded inputs of one trial.
import { lazy } from '../base/collections.js';
import { initialLabels, referenceLabels, type Case } from '../cases/case.js';
import { caseAssessor } from '../measures/assess-case.js';
import { collateralOf } from '../measures/collateral.js';
import type { StepMeasures } from '../measures/keys.js';
import { labelMasksOf, stepBefore, type TrialRecord } from '../runs/trial-record.js';
import { actionAt, repeatSteps, stepsUpTo, type HostedEditor } from '../simulation/repeat.js';
import { anyLabel, differingVoxels, maskOfLabel, ONLY_LABEL, type LabelMasks } from '../volume/label-masks.js';
import { intersect } from '../volume/mask-algebra.js';
import { isEmpty, sameMask, voxelCount, type Mask } from '../volume/mask.js';
import { GATED_MEASURES, ofLabel, scoresOf, shiftsBetween, type ScoredStep, type ScoredTrial } from './scores.js';

/** How an answer departs from the recorded one, in voxels. */
export interface Departure {
  readonly differing: number;
  /** Those that differed at the step before too, although the editor was given the recorded mask in between. */
  readonly kept: number;
  /** The label that was edited is as recorded. */
  readonly isInOtherLabels?: boolean;
}

export interface ShownAnswer {
  readonly step: number;
  readonly mask: Mask;
  /** On a label map, where `mask` is their union: the labels that the editor changed. */
  readonly labels?: LabelMasks;
  readonly measures: StepMeasures;
}

export interface LockstepTrial extends ScoredTrial {
  /** From step 1. */
  readonly departures: readonly Departure[];
  /** At how many steps the mask is not the recorded one. */
  readonly changedSteps: number;
  /** The masks that a finding may point to: by each gated measure, the one that is furthest behind the recorded one. */
  readonly worst: readonly ShownAnswer[];
}

/** The steps that are furthest behind the recorded ones, as a whole and in each label. */
function worstSteps(base: ScoredTrial, answered: ScoredTrial): Set<number> {
  const labels = (base.steps[0].labels ?? []).map(({ label }) => [ofLabel(base, label), ofLabel(answered, label)]);
  const shifts = [[base, answered], ...labels].flatMap(([was, now]) =>
    GATED_MEASURES.flatMap((measure) => shiftsBetween(was, now, measure).slice(0, 1)),
  );
  return new Set(shifts.filter(({ worseBy }) => worseBy > 0).map(({ step }) => step));
}

/** The measures of an editor's answers to a recorded trial's steps, up to `lastStep`. */
export async function lockstepTrial(
  editor: HostedEditor,
  theCase: Case,
  base: TrialRecord,
  lastStep = base.steps.length - 1,
): Promise<LockstepTrial> {
  const { start, edits, failure } = await repeatSteps(editor, theCase, base, stepsUpTo(lastStep));
  const recorded = labelMasksOf(base, initialLabels(theCase));
  const answers = [start ?? { masks: recorded[0], editorMs: 0 }, ...edits];
  const recordedAt = (step: number): LabelMasks => recorded[Math.min(step, recorded.length - 1)];
  const editedAt = (step: number): number => actionAt(base, step)?.label ?? ONLY_LABEL;
  const gaps = answers.map(({ masks }, step) => differingVoxels(masks, recordedAt(step)));
  const assessor = lazy(() => caseAssessor(theCase));

  const steps = answers.map(({ masks, editorMs }, step): ScoredStep => {
    if (isEmpty(gaps[step]) && step < base.steps.length) return { ...base.steps[step], editorMs };
    const { measures, labels } = assessor()(masks);
    const scored = { step, editorMs, measures, action: actionAt(base, step) };
    if (!labels) return scored;
    const edit = { edited: editedAt(step), before: step > 0 ? recorded[stepBefore(base, step)] : masks, after: masks };
    return {
      ...scored,
      labels: [...labels].map(([label, each]) => ({ label, measures: each.measures })),
      collateral: collateralOf(edit, referenceLabels(theCase), theCase.grid),
    };
  });
  const departures = edits.map(({ masks }, index): Departure => {
    const [step, label] = [index + 1, editedAt(index + 1)];
    return {
      differing: voxelCount(gaps[step]),
      kept: voxelCount(intersect(gaps[step], gaps[index])),
      isInOtherLabels: sameMask(maskOfLabel(masks, label), maskOfLabel(recordedAt(step), label)),
    };
  });
  const scores = scoresOf({ ...base, steps, failure });
  const worst = [...worstSteps(base, scores)].map((step) => {
    const [{ masks }, given] = [answers[step], recorded[stepBefore(base, step)]];
    const changed = [...masks].filter(([label, mask]) => !sameMask(mask, maskOfLabel(given, label)));
    return { step, mask: anyLabel(masks), labels: theCase.labels && new Map(changed), measures: steps[step].measures };
  });
  return { ...scores, departures, changedSteps: gaps.filter((gap) => !isEmpty(gap)).length, worst };
}
