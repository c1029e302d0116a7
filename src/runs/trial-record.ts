// What a run remembers, as it is in memory. docs/run-folder.md describes the files.
import type { EditorOptions } from '../editing/contract.js';
import type { StepMeasures } from '../measures/keys.js';
import type { Effort } from '../user/effort.js';
import type { Move } from '../user/user.js';
import { difference } from '../volume/mask-algebra.js';
import type { Mask } from '../volume/mask.js';

export type StopReason = 'perfect' | 'target-reached' | 'step-limit' | 'stuck' | 'editor-failed' | 'editor-timeout';

export interface TrialKey {
  readonly case: string;
  readonly editor: string;
  readonly user: string;
  readonly seed: number;
}

/** What the user did, and why. */
export interface Action extends Move {
  /** The slice's index along the own axis of the user's file. */
  readonly fileSlice: number;
}

export interface StepRecord {
  /** 0 is the initial mask. */
  readonly step: number;
  /** The action that led here; null at step 0. */
  readonly action: Action | null;
  readonly effort: Effort;
  readonly refused: boolean;
  /** The voxels in which this step's mask differs from the previous step's; empty at step 0. */
  readonly change: Mask;
  readonly measures: StepMeasures;
  /** Whether the run's oracles accept this mask, where it has any. */
  readonly accepted?: boolean;
  /** The graphic oracle's distance to the reference, where the run has one. */
  readonly oracleDistance?: number;
  readonly editorMs: number;
  readonly simulatorMs: number;
  /** What the editor printed during this step; at step 0, while it opened the case. */
  readonly log: string;
}

export interface TrialRecord extends TrialKey {
  readonly steps: readonly StepRecord[];
  readonly stop: StopReason;
  /** For a failure or a time-out: its cause, the action that the editor did not survive, and its last output. */
  readonly failure: { readonly message: string; readonly action: Action | null; readonly log: string } | null;
}

export interface EditorRecord {
  /** Its name in this run. */
  readonly name: string;
  /** As the user wrote it. It is shown, and never executed. */
  readonly spec: string;
  readonly version: string | null;
  /** Of its module or script, where it has one. */
  readonly scriptHash?: string;
  /** The options that the run set. */
  readonly options: EditorOptions;
}

/** The mask after each step of a trial, from step 0. */
export function masksOf(trial: TrialRecord, initial: Mask): Mask[] {
  let mask = initial;
  return trial.steps.map(({ change }) => (mask = difference(mask, change)));
}

/** The index of the step whose mask the editor was given at `step`: the one before, or an earlier one after undos. */
export function stepBefore(trial: TrialRecord, step: number): number {
  let before = step - 1;
  while ((trial.steps[before + 1]?.action ?? trial.failure?.action)?.undo) before--;
  return before;
}
