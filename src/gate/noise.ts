// How far an editor strays from its own recorded answers, as one on a GPU may.
import { z } from 'zod';
import { largest, mean, sum } from '../base/summary-statistics.js';
import type { Margins } from '../suites/gate-keys.js';
import { lockstepShifts, lostShares, stepsPast } from './checks/lockstep.js';
import type { TrialPair } from './checks/pair.js';
import { GATED_MEASURES, shown } from './scores.js';

const size = z.number().min(0);

export const noiseShape = z.object({
  /** The share of repeated steps that gave another mask. */
  changedShare: size,
  /** The sizes of the differences, over all repeated steps. */
  meanJaccard: size,
  meanGain: size,
  meanMm: size,
  /** Of those that the lockstep check heeds. A voxel that is left of a distant error would blind it otherwise. */
  largestMm: size,
});

export type Noise = z.output<typeof noiseShape>;

/** By editor, for those that do not repeat exactly. */
export type Noises = ReadonlyMap<string, Noise>;

/** A margin grows by this many times the noise, since a few repetitions do not show the worst. */
const WIDENING = 2;

/** The noise in lockstep runs of the base's own editor. */
export function noiseOf(pairs: readonly TrialPair[]): Noise {
  const changed = sum(pairs.map(({ lockstep }) => lockstep?.changedSteps ?? 0));
  const [jaccard, mm] = GATED_MEASURES.map((measure) =>
    lockstepShifts(pairs, measure).map(({ worseBy }) => Math.abs(worseBy)),
  );
  const heeded = pairs.flatMap((pair) => [...stepsPast(pair, 0, 1), ...stepsPast(pair, 0, -1)]);
  return {
    changedShare: changed / jaccard.length,
    meanJaccard: mean(jaccard),
    meanGain: mean(lostShares(pairs).map(Math.abs)),
    meanMm: mean(mm) || 0,
    largestMm: largest([0, ...heeded.map(({ worseBy }) => Math.abs(worseBy))]),
  };
}

export const widened = (margins: Margins, { meanJaccard, meanGain, meanMm, largestMm }: Noise): Margins => ({
  ...margins,
  spike_mm: margins.spike_mm + WIDENING * largestMm,
  lockstep_mm: margins.lockstep_mm + WIDENING * largestMm,
  lockstep_jaccard: margins.lockstep_jaccard + WIDENING * meanJaccard,
  lockstep_gain: margins.lockstep_gain + WIDENING * meanGain,
  drift_jaccard: margins.drift_jaccard + WIDENING * meanJaccard,
  drift_mm: margins.drift_mm + WIDENING * meanMm,
});

export const noiseText = (editor: string, { changedShare, meanJaccard, largestMm }: Noise): string =>
  `${editor} does not repeat exactly: given the baseline's own inputs, ${Math.ceil(100 * changedShare)}% of its edits came out otherwise, ` +
  `by ${shown('jaccard', meanJaccard)} jaccard on average and up to ${shown('hausdorff', largestMm)} hausdorff. ` +
  `This noise widens the margins, those for one step by ${shown('hausdorff', WIDENING * largestMm)}.`;
