// What a run remembers, as it is in memory. docs/run-folder.md describes the files.
import type { EditorOptions, Interaction } from '../editing/contract.js';
import type { Collateral } from '../measures/collateral.js';
import type { StepMeasures } from '../measures/keys.js';
import type { Effort } from '../user/effort.js';
import type { Move } from '../user/user.js';
import { maskOfLabel, ONLY_LABEL, type LabelMasks } from '../volume/label-masks.js';
import { difference } from '../volume/mask-algebra.js';
import { isEmpty, type Mask } from '../volume/mask.js';
import { packedIfRagged } from '../volume/packed.js';

export type StopReason =
  | 'perfect'
  | 'target-reached'
  | 'step-limit'
  | 'stuck'
  | 'time-limit'
  | 'finished'
  | 'unfinished'
  | 'editor-failed'
  | 'editor-timeout';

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
  /** How long a person looked before the pointer went down, and how long they then drew. */
  readonly timing?: { readonly lookMs: number; readonly drawMs: number };
}

/** How one label of a label map stands after a step. */
export interface LabelStep {
  readonly label: number;
  /** The voxels that the label gained or lost in this step. */
  readonly change: Mask;
  readonly measures: StepMeasures;
}

export interface StepRecord {
  /** 0 is the initial mask. */
  readonly step: number;
  /** The action that led here; null at step 0. */
  readonly action: Action | null;
  readonly effort: Effort;
  readonly refused: boolean;
  /** The voxels in which this step's mask differs from the previous step's or, at step 0, from the initial mask. */
  readonly change: Mask;
  readonly measures: StepMeasures;
  /** Where labels are corrected together: each of them. `change` is then that of their union, and `measures` the mean. */
  readonly labels?: readonly LabelStep[];
  /** The other labels that lost right voxels in this step, with the volume that each lost. */
  readonly collateral?: readonly Collateral[];
  /** At the last step of a round of the CVPR 2025 challenge: the labels' mean area-weighted surface Dice at 2 mm. */
  readonly surfaceDice?: number;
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
  readonly failure: {
    readonly message: string;
    readonly action: Action | null;
    readonly log: string;
    /** The signal that ended the editor's process, unless segsim sent it. */
    readonly signal?: string;
  } | null;
}

export interface EditorRecord {
  /** Its name in this run. */
  readonly name: string;
  /** As the user wrote it. It is shown, and never executed. */
  readonly spec: string;
  readonly version: string | null;
  /** Of its module or script, where it has one. */
  readonly scriptHash?: string;
  /** The command with which the suite starts its server. Like `spec`, it is shown and never executed. */
  readonly server?: string;
  /** The options that the run set. */
  readonly options: EditorOptions;
}

/** An action's interaction as it is written for other programs: in a label map, with the label that it corrects. */
export const labelledInteraction = ({ interaction, label }: Action): Interaction =>
  label === undefined ? interaction : { ...interaction, label };

/** The mask after each step of a trial, from step 0. */
export function masksOf(trial: TrialRecord, initial: Mask): Mask[] {
  let mask = initial;
  return trial.steps.map(({ change }) => packedIfRagged((mask = difference(mask, change))));
}

/** The same by label. A binary trial has the one label of `initialLabels`. Masks that a step left alone are shared. */
export function labelMasksOf(trial: TrialRecord, initial: LabelMasks): LabelMasks[] {
  let masks = initial;
  return trial.steps.map(({ change, labels = [{ label: ONLY_LABEL, change }] }) => {
    const changed = labels.filter((each) => !isEmpty(each.change));
    const next = changed.map(
      (each) => [each.label, packedIfRagged(difference(maskOfLabel(masks, each.label), each.change))] as const,
    );
    return (masks = new Map([...masks, ...next]));
  });
}

type Undoing = { readonly action?: Pick<Action, 'undo'> | null };

/** As much of a trial as tells which steps were taken back. */
interface Undoable {
  readonly steps: readonly Undoing[];
  readonly failure?: (Undoing & { readonly message: string }) | null;
}

/** The index of the step whose mask the editor was given at `step`: the one before, or an earlier one after undos. */
export function stepBefore(trial: Undoable, step: number): number {
  let before = step - 1;
  while ((trial.steps[before + 1]?.action ?? trial.failure?.action)?.undo) before--;
  return before;
}
