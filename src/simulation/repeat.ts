// An editor on the recorded masks and interactions of a trial. Each step starts from the recorded mask, whatever the
// editor made of the step before, so one difference cannot grow into another.
import { range } from '../base/collections.js';
import { initialLabels, type Case } from '../cases/case.js';
import type { EditorOptions } from '../editing/contract.js';
import { isFailure, type CaseSession, type EditorFailure, type EditorHost } from '../editing/host.js';
import { labelMasksOf, stepBefore, type Action, type TrialRecord } from '../runs/trial-record.js';
import { ONLY_LABEL, type LabelMasks } from '../volume/label-masks.js';
import { openTrial } from './open-trial.js';

export interface HostedEditor {
  readonly host: EditorHost;
  readonly options: EditorOptions;
}

export interface Answered {
  readonly masks: LabelMasks;
  readonly editorMs: number;
}

export interface Repetition {
  /** Step 0, which with `start: editor` is the editor's own prediction. Null where the case did not open. */
  readonly start: Answered | null;
  /** The editor's answer to each step, up to a failure. */
  readonly edits: readonly Answered[];
  readonly failure: EditorFailure | null;
}

/** What the user did at a step from 1, which may be the one that the editor did not survive. */
export const actionAt = (trial: TrialRecord, step: number): Action | null =>
  (step === trial.steps.length ? trial.failure?.action : trial.steps.at(step)?.action) ?? null;

export const stepsUpTo = (last: number): number[] => range(last).map((index) => index + 1);

/** Opens the case afresh and gives the editor some of a trial's steps, in order. The session is null after a failure. */
export async function repeatAndStayOpen(
  { host, options }: HostedEditor,
  theCase: Case,
  trial: TrialRecord,
  steps: readonly number[],
): Promise<Repetition & { readonly session: CaseSession | null }> {
  const recorded = labelMasksOf(trial, initialLabels(theCase));
  const opened = await openTrial(host, theCase, { seed: trial.seed, options });
  if (isFailure(opened)) return { start: null, edits: [], failure: opened, session: null };
  const { session, ...start } = opened;
  const edits: Answered[] = [];
  for (const step of steps) {
    const { interaction, label = ONLY_LABEL, undo } = actionAt(trial, step) as Action;
    const before = stepBefore(trial, step);
    // An undo of a step that was left out would take back another.
    const edit = { step, masks: recorded[before], label, interaction, undo: undo && steps.includes(before + 1) };
    const edited = await session.edit(edit);
    if (isFailure(edited)) return { start, edits, failure: edited, session: null };
    edits.push(edited);
  }
  return { start, edits, failure: null, session };
}

/** The same, and then closes the case. */
export async function repeatSteps(...repeated: Parameters<typeof repeatAndStayOpen>): Promise<Repetition> {
  const { session, ...repetition } = await repeatAndStayOpen(...repeated);
  return session ? { ...repetition, failure: await session.close() } : repetition;
}
