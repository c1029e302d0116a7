import type { Random } from '../base/random.js';
import type { Gesture, Intent, Interaction } from '../editing/contract.js';
import type { CaseSituation } from '../measures/assess-case.js';
import type { MaskError } from '../measures/errors.js';
import type { StepMeasures } from '../measures/keys.js';
import type { View } from '../volume/view.js';
import type { TimeModel } from './time.js';

/** Rises whenever a named user would act differently on some case. Runs of different versions are not compared. */
export const USER_RULES_VERSION = 1;

/** Why the user acted where it did: the best-rated errors, and the chosen one's best-rated slices, best first. */
export interface Reasons {
  readonly errors: readonly { readonly intent: Intent; readonly voxels: number; readonly rating: number }[];
  readonly slices: readonly {
    readonly view: View;
    /** On the case's grid. */
    readonly slice: number;
    readonly pixels: number;
    readonly rating: number;
  }[];
}

/** What the user does next. */
export interface Move {
  readonly interaction: Interaction;
  /** The label that it corrects, where labels are corrected together. */
  readonly label?: number;
  /** The size of the 3D error that it is meant to correct. */
  readonly errorVoxels: number;
  /** The user first takes the previous edit back, so this one applies to the mask that that edit was given. */
  readonly undo: boolean;
  readonly reasons: Reasons;
}

/** A user within one trial: looks at the mask and moves, or gives null when it has nothing left to try. */
export interface Player {
  (situation: CaseSituation): Move | null;
  /** Whether it has decided on its next move already, as within an opening. A trial does not stop before that. */
  readonly hasMovesPlanned?: () => boolean;
  /** Like `User.isContent`, for a decision that draws on what it remembers of this trial. */
  readonly isContent?: (measures: StepMeasures) => boolean;
}

/** An error that a user went for, among which errors, and in which view. */
export interface Attempt {
  readonly error: MaskError;
  readonly errors: readonly MaskError[];
  readonly view: View;
}

export interface TrialStart {
  readonly caseName: string;
  /** The trial's own generator. */
  readonly random: Random;
  /** The gestures that the editor takes. */
  readonly accepts: readonly Gesture[];
  /** For a user who takes a trial over: the attempts so far, which it goes on from as if they were its own. */
  readonly earlier?: readonly Attempt[];
}

export interface User {
  /** The kinds of interaction that it can make. */
  readonly gestures: readonly Gesture[];
  /** The gesture with which it opens a trial, on the whole object. */
  readonly first?: Gesture | null;
  /** Whether its trials are scored as in the CVPR 2025 challenge. */
  readonly isChallenge?: boolean;
  /** Whether it stops as soon as the run's oracles accept the mask. */
  readonly stopsWhenAccepted?: boolean;
  /** For a user with fixed inputs, the steps that it needs to give them all. */
  readonly scriptedSteps?: number;
  /** Whether it stops at a mask with these measures. */
  readonly isContent?: (measures: StepMeasures) => boolean;
  /** By default `DEFAULT_TIME`. */
  readonly time?: TimeModel;
  /** It makes no action that would end later than this, by its time model. */
  readonly maxSeconds?: number;
  start(trial: TrialStart): Player;
}
