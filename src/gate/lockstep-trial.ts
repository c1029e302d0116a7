// The measures of an editor's answers to the recorded inputs of one trial.
import { initialLabels, type Case } from '../cases/case.js';
import { caseAssessor } from '../measures/assess-case.js';
import type { StepMeasures } from '../measures/keys.js';
import { labelMasksOf, type TrialRecord } from '../runs/trial-record.js';
import { repeatSteps, stepsUpTo, type HostedEditor } from '../simulation/repeat.js';
import { anyLabel, differingVoxels } from '../volume/label-masks.js';
import { intersect } from '../volume/mask-algebra.js';
import { isEmpty, voxelCount, type Mask } from '../volume/mask.js';
import { GATED_MEASURES, scoresOf, shiftsBetween, type ScoredTrial } from './scores.js';

/** How an answer departs from the recorded one, in voxels. */
export interface Departure {
  readonly differing: number;
  /** Those that differed at the step before too, although the editor was given the recorded mask in between. */
  readonly kept: number;
}

export interface LockstepTrial extends ScoredTrial {
  /** From step 1. */
  readonly departures: readonly Departure[];
  /** At how many steps the mask is not the recorded one. */
  readonly changedSteps: number;
  /** The masks that a finding may point to: by each gated measure, the one that is furthest behind the recorded one. */
  readonly worst: readonly { readonly step: number; readonly mask: Mask; readonly measures: StepMeasures }[];
}

/** The measures of an editor's answers to every step of a recorded trial. */
export async function lockstepTrial(editor: HostedEditor, subject: Case, base: TrialRecord): Promise<LockstepTrial> {
  const { edits, failure } = await repeatSteps(editor, subject, base, stepsUpTo(base.steps.length - 1));
  const recorded = labelMasksOf(base, initialLabels(subject));
  const assess = caseAssessor(subject);
  const gaps = edits.map(({ masks }, index) => differingVoxels(masks, recorded[index + 1]));
  const isSame = gaps.map(isEmpty);
  const departures = gaps.map((gap, index) => ({
    differing: voxelCount(gap),
    kept: index > 0 ? voxelCount(intersect(gap, gaps[index - 1])) : 0,
  }));
  const steps = edits.map(({ masks, editorMs }, index) => {
    return {
      step: index + 1,
      editorMs,
      measures: isSame[index] ? base.steps[index + 1].measures : assess(masks).measures,
    };
  });
  const scores = scoresOf({ ...base, steps: [base.steps[0], ...steps], failure });
  const worst = GATED_MEASURES.flatMap((measure) => shiftsBetween(base, scores, measure).slice(0, 1))
    .filter(({ worseBy }) => worseBy > 0)
    .map(({ step }) => ({ step, mask: anyLabel(edits[step - 1].masks), measures: steps[step - 1].measures }));
  return { ...scores, departures, changedSteps: isSame.filter((same) => !same).length, worst };
}
