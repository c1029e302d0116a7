// How far an editor strays from its own recorded answers, as one on a GPU may.
import { largest, mean, sum } from '../base/summary-statistics.js';
import type { Margins } from '../suites/gate-keys.js';
import { lockstepShifts, lostShare, stepsPast } from './checks/lockstep.js';
import type { TrialPair } from './checks/pair.js';
import { shown, startOf } from './scores.js';

export interface Noise {
  /** The share of repeated steps that gave another mask. */
  readonly changedShare: number;
  /** The sizes of the differences, over all repeated steps. */
  readonly meanJaccard: number;
  readonly meanGain: number;
  readonly largestJaccard: number;
  /** Of those that the lockstep check heeds. A voxel that is left of a distant error would blind it otherwise. */
  readonly largestMm: number;
}

/** By editor, for those that do not repeat exactly. */
export type Noises = ReadonlyMap<string, Noise>;

/** A margin grows by this many times the noise, since a few repetitions do not show the worst. */
const WIDENING = 2;

/** The noise in lockstep runs of the base's own editor. */
export function noiseOf(pairs: readonly TrialPair[]): Noise {
  const changed = sum(pairs.map(({ lockstep }) => lockstep?.changedSteps ?? 0));
  const jaccard = lockstepShifts(pairs, 'jaccard').map(({ worseBy }) => Math.abs(worseBy));
  const heeded = pairs.flatMap((pair) => [...stepsPast(pair, 0, 1), ...stepsPast(pair, 0, -1)]);
  const atStart = pairs.map(({ base, lockstep = base }) => Math.abs(startOf(base) - startOf(lockstep)));
  return {
    changedShare: Math.min(1, changed / jaccard.length),
    meanJaccard: mean(jaccard) || 0,
    meanGain: mean(lockstepShifts(pairs, 'jaccard').map((shift) => Math.abs(lostShare(shift)))) || 0,
    largestJaccard: largest([...atStart, ...jaccard]),
    largestMm: largest([0, ...heeded.map(({ worseBy }) => Math.abs(worseBy))]),
  };
}

/** The most by which noise may move one step's jaccard. */
export const largestJaccardOf = ({ largestJaccard }: Noise): number => WIDENING * largestJaccard;

/** The margins of the weighing over cases stay, since the noise is part of how the cases vary. */
export const widened = (margins: Margins, { meanJaccard, meanGain, largestMm }: Noise): Margins => ({
  ...margins,
  spike_mm: margins.spike_mm + WIDENING * largestMm,
  lockstep_mm: margins.lockstep_mm + WIDENING * largestMm,
  lockstep_jaccard: margins.lockstep_jaccard + WIDENING * meanJaccard,
  lockstep_gain: margins.lockstep_gain + WIDENING * meanGain,
});

export const noiseText = (editor: string, { changedShare, meanJaccard, largestMm }: Noise): string =>
  `${editor} does not repeat exactly: given the baseline's own inputs, ${Math.ceil(100 * changedShare)}% of its edits came out otherwise, ` +
  `by ${shown('jaccard', meanJaccard)} jaccard on average and up to ${shown('hausdorff', largestMm)} hausdorff. ` +
  `This noise widens the margins, those for one step by ${shown('hausdorff', WIDENING * largestMm)}.`;
