import type { Margins } from '../../suites/gate-keys.js';
import type { Grid } from '../../volume/grid.js';
import type { LockstepTrial } from '../lockstep-trial.js';
import { scoresOf, type ScoredTrial } from '../scores.js';
import type { Observation } from '../verdict.js';

/** The same case, user and seed under the base's editor and the new one. */
export interface TrialPair {
  readonly base: ScoredTrial;
  readonly next: ScoredTrial;
  /** The new editor on the base's own masks and interactions. */
  readonly lockstep?: LockstepTrial;
  /** The longest side of the case's voxels. */
  readonly voxelMm: number;
}

/** Judges all pairs of one editor. */
export type PairCheck = (pairs: readonly TrialPair[], margins: Margins) => Observation[];

export const pairOf = (base: ScoredTrial, next: ScoredTrial, { spacingMm }: Grid): TrialPair => ({
  base: scoresOf(base),
  next: scoresOf(next),
  voxelMm: Math.max(...spacingMm),
});
