// One recorded step, as it was or with an editor's answer of today.
import { initialLabels, type Case } from '../cases/case.js';
import { caseAssessor } from '../measures/assess-case.js';
import type { StepMeasures } from '../measures/keys.js';
import { labelMasksOf, stepBefore, type TrialRecord } from '../runs/trial-record.js';
import { actionAt, repeatSteps, type HostedEditor } from '../simulation/repeat.js';
import { fewestSteps, sameFaultAs, type Answer, type Result } from './shrink.js';
import type { LabelMasks } from '../volume/label-masks.js';

export interface RecordedStep {
  readonly theCase: Case;
  readonly trial: TrialRecord;
  readonly step: number;
  readonly toleranceMm: number;
}

export interface StepOutcome extends Result {
  /** What the editor printed. */
  readonly log: string;
}

const answerOf = (masks: LabelMasks, recorded: RecordedStep): NonNullable<Answer> => ({
  masks,
  measures: caseAssessor(recorded.theCase, recorded)(masks).measures,
});

const recordedAt = ({ theCase, trial }: RecordedStep, step: number): NonNullable<Answer> => ({
  masks: labelMasksOf(trial, initialLabels(theCase))[step],
  measures: trial.steps[step].measures,
});

/** The mask that the editor was given. For its own prediction at step 0, that is the empty one. */
export function givenAt(recorded: RecordedStep): NonNullable<Answer> {
  const { theCase, trial, step } = recorded;
  return step === 0 ? answerOf(initialLabels(theCase), recorded) : recordedAt(recorded, stepBefore(trial, step));
}

export function recordedOutcome(recorded: RecordedStep): StepOutcome {
  const { trial, step } = recorded;
  const record = trial.steps.at(step);
  if (!record) return { answer: null, failure: trial.failure?.message ?? null, log: trial.failure?.log ?? '' };
  return { answer: recordedAt(recorded, step), failure: null, log: record.log };
}

/** Starts the editor afresh, and gives it the steps of `history` and then the step itself. */
export async function repeatedOutcome(
  editor: HostedEditor,
  recorded: RecordedStep,
  history: readonly number[],
): Promise<StepOutcome> {
  const { theCase, trial, step } = recorded;
  // A failure to open or close a case is recorded as a step without an action.
  const steps = actionAt(trial, step) ? [...history, step] : history;
  const { start, edits, failure } = await repeatSteps(editor, theCase, trial, steps);
  const log = editor.host.takeLog();
  await editor.host.stop();
  if (failure) {
    const early = edits.length < history.length ? `before this step, ` : '';
    return { answer: null, failure: early + failure.message, log };
  }
  const { masks } = (step === 0 ? start : edits.at(history.length)) ?? givenAt(recorded);
  return { answer: answerOf(masks, recorded), failure: null, log };
}

/** The fewest steps of `history` after which the editor still does what it does after all of them. */
export async function shrunkHistory(
  editor: HostedEditor,
  recorded: RecordedStep,
  history: readonly number[],
): Promise<readonly number[]> {
  const resultAfter = (steps: readonly number[]): Promise<Result> => repeatedOutcome(editor, recorded, steps);
  const yardsticks: StepMeasures[] = [
    recordedOutcome(recorded).answer?.measures ?? [],
    givenAt(recorded).measures,
  ].flat();
  const showsFault = sameFaultAs(await resultAfter(history), yardsticks);
  return fewestSteps(history, async (steps) => showsFault(await resultAfter(steps)));
}
