// How widely two versions differ, which decides what counts as evidence.
import { mean, sum } from '../base/summary-statistics.js';
import type { Margins } from '../suites/gate-keys.js';
import { LOST_STEP, lostShare, shiftsInLockstep, stepsPast } from './checks/lockstep.js';
import type { TrialPair } from './checks/pair.js';
import { largestJaccardOf, type Noise } from './noise.js';

export interface Extent {
  /** The inputs that both versions answered. */
  readonly steps: number;
  /** The answers that differ at all, or for a noisy editor by more than its noise. */
  readonly differing: number;
  /** Those that differ by a tenth of the step's gain, or by the margin in hausdorff. Without lockstep, all of them. */
  readonly notable: number;
  /** The share of its departures from the base that the editor keeps at the next step, though it gets the base's mask. */
  readonly keptShare: number;
}

/** The steps of a pair in lockstep whose difference is more than an editor's noise. `margins` are widened by it. */
export function stepsBeyondNoise(pair: TrialPair, margins: Margins, noise: Noise): number[] {
  const inOverlap = shiftsInLockstep(pair).jaccard.filter(({ worseBy }) => Math.abs(worseBy) > largestJaccardOf(noise));
  return distinctSteps(pair, margins, inOverlap);
}

function distinctSteps(pair: TrialPair, { lockstep_mm }: Margins, others: readonly { step: number }[]): number[] {
  const all = [...others, ...stepsPast(pair, lockstep_mm, 1), ...stepsPast(pair, lockstep_mm, -1)];
  return [...new Set(all.map(({ step }) => step))].sort((a, b) => a - b);
}

function notableSteps(pair: TrialPair, margins: Margins): number[] {
  const inOverlap = shiftsInLockstep(pair).jaccard.filter((shift) => Math.abs(lostShare(shift)) > LOST_STEP);
  return distinctSteps(pair, margins, inOverlap);
}

const changedEdits = ({ lockstep }: TrialPair): unknown[] =>
  (lockstep?.departures ?? []).filter(({ differing, isInOtherLabels }) => differing > 0 && !isInOtherLabels);

export function extentOf(pairs: readonly TrialPair[], margins: Margins, noise?: Noise): Extent {
  const trials = pairs.flatMap(({ lockstep }) => lockstep ?? []);
  if (trials.length === 0) {
    const [same, other] = (['same', 'other'] as const).map((key) => sum(pairs.map(({ answers }) => answers[key])));
    return { steps: same + other, differing: other, notable: other, keptShare: 0 };
  }
  const countOf = (stepsOf: (pair: TrialPair) => readonly unknown[]): number =>
    sum(pairs.map((pair) => stepsOf(pair).length));
  const kept = trials.flatMap(({ departures }) =>
    departures.slice(1).flatMap((each, i) => (departures[i].differing > 0 ? each.kept / departures[i].differing : [])),
  );
  return {
    steps: sum(trials.map(({ steps }) => steps.length - 1)),
    differing: countOf((pair) => (noise ? stepsBeyondNoise(pair, margins, noise) : changedEdits(pair))),
    notable: countOf((pair) => notableSteps(pair, margins)),
    keptShare: mean(kept) || 0,
  };
}
