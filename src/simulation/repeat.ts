// An editor on the recorded masks and interactions of a trial. Each step starts from the recorded mask, whatever the
// editor made of the step before, so one difference cannot grow into another.
import { range } from '../base/collections.js';
import type { Case } from '../cases/case.js';
import type { EditorOptions } from '../editing/contract.js';
import { isFailure, type EditorFailure, type EditorHost } from '../editing/host.js';
import { masksOf, stepBefore, type Action, type TrialRecord } from '../runs/trial-record.js';
import type { Mask } from '../volume/mask.js';

export interface HostedEditor {
  readonly host: EditorHost;
  readonly options: EditorOptions;
}

export interface Repetition {
  /** The editor's answer to each step, up to a failure. */
  readonly edits: readonly { readonly mask: Mask; readonly editorMs: number }[];
  readonly failure: EditorFailure | null;
}

/** What the user did at a step from 1, which may be the one that the editor did not survive. */
export const actionAt = (trial: TrialRecord, step: number): Action | null =>
  (step === trial.steps.length ? trial.failure?.action : trial.steps.at(step)?.action) ?? null;

export const stepsUpTo = (last: number): number[] => range(last).map((index) => index + 1);

/** Opens the case afresh and gives the editor some of a trial's steps, in order. */
export async function repeatSteps(
  { host, options }: HostedEditor,
  { name, grid, image, initial }: Case,
  trial: TrialRecord,
  steps: readonly number[],
): Promise<Repetition> {
  const masks = masksOf(trial, initial);
  const edits: Repetition['edits'][number][] = [];
  const failure = await host.open({ case: name, seed: trial.seed, grid, image, mask: initial, options });
  if (failure) return { edits, failure };
  for (const step of steps) {
    const { interaction, undo } = actionAt(trial, step) as Action;
    const before = stepBefore(trial, step);
    const startMs = performance.now();
    // An undo of a step that was left out would take back another.
    const result = await host.edit({
      step,
      mask: masks[before],
      interaction,
      undo: undo && steps.includes(before + 1),
    });
    if (isFailure(result)) return { edits, failure: result };
    edits.push({ mask: result.mask, editorMs: performance.now() - startMs });
  }
  return { edits, failure: await host.close() };
}
