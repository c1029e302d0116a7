// The same trial under two versions of an editor, reduced to what the gate judges by.
import type { Tags } from '../../cases/source.js';
import type { Gesture, Intent } from '../../editing/contract.js';
import type { View } from '../../volume/view.js';
import type { LockstepTrial } from '../lockstep-trial.js';
import { ofLabel, type ScoredTrial } from '../scores.js';
import type { Finding } from '../verdict.js';

/** What a step of the base asked of the editor. */
export interface Circumstance {
  readonly view: View;
  readonly intent: Intent;
  readonly kind: Gesture;
  /** From the strokes to the nearest face of the grid. */
  readonly edgeMm: number;
}

/** Some of the cases, or one label of their label maps. */
export type Group = Pick<Finding, 'by' | 'group'>;

export const ALL_CASES: Group = { by: null, group: null };

export interface TrialPair {
  readonly base: ScoredTrial;
  readonly next: ScoredTrial;
  /** The new editor on the base's own masks and interactions. */
  readonly lockstep?: LockstepTrial;
  /** The base's editor on those of the new trial, where it was asked. */
  readonly mirror?: ScoredTrial;
  /** The first step at which the two trials have different masks; null where they never do. */
  readonly partedAt: number | null;
  /** Of the strokes that both trials have, how many got the same answer and how many another. */
  readonly answers: { readonly same: number; readonly other: number };
  /** From step 1. */
  readonly circumstances: readonly Circumstance[];
  /** The longest side of the case's voxels. */
  readonly voxelMm: number;
  /** Step 0 is the editor's own prediction. */
  readonly startsItself?: boolean;
  readonly tags?: Tags;
  readonly labels?: readonly { readonly label: number; readonly name: string }[];
}

/** A pair on a label map as a pair for each label, and any other pair as it is. */
export function byLabel(pair: TrialPair): { readonly group: Group; readonly pair: TrialPair }[] {
  const { base, next, lockstep, mirror, labels } = pair;
  if (!labels || labels.length < 2) return [{ group: ALL_CASES, pair }];
  return labels.map(({ label, name }) => ({
    group: { by: 'label', group: name },
    pair: {
      ...pair,
      base: ofLabel(base, label),
      next: ofLabel(next, label),
      lockstep: lockstep && ofLabel(lockstep, label),
      mirror: mirror && ofLabel(mirror, label),
    },
  }));
}

/** Steps of one trial at which the new version is worse than the base by more than a margin, or better. */
export interface Sign {
  /** It fails for worse steps, and passes for better ones. Whether it counts is for the policy to say. */
  readonly finding: Finding;
  readonly steps: number;
  /** Both versions were given the same input, so the loop's chaos cannot be the cause. */
  readonly isOnSameInput: boolean;
  /** The step itself did harm, and by several times the margin. */
  readonly isGross: boolean;
}

/** How many margins make a step gross. */
export const GROSS = 5;
