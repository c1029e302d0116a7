// When single steps are evidence.
import { groupBy } from '../../base/collections.js';
import { largest, mean, sum } from '../../base/summary-statistics.js';
import type { Margins } from '../../suites/gate-keys.js';
import { lostShare, type LockstepShift } from '../checks/lockstep.js';
import type { Sign } from '../checks/pair.js';
import type { Outcome } from '../verdict.js';
import type { Footing } from './footing.js';

/** How a mean of the free trials seems to have moved, whether or not that is more than chance. */
export type Leaning = 'better' | 'level' | 'worse' | 'much worse';

/** With better steps in this many cases, even few differences go both ways, as those of a retrained model do. */
const BOTH_WAYS_CASES = 3;
/**
 * Where most steps differ, worse steps count only where no step is better, and if there are this many. Chance puts six
 * on one side once in 64 times. A small suite seldom has that many, and needs fewer.
 */
const oneWaySteps = (suiteCases: number): number => Math.max(3, Math.min(Math.ceil(suiteCases / 2), 6));

/** Fewer worse steps are enough where the free trials bear them out. In a smaller suite, chance does that too often. */
const LEAST_CASES_TO_BEAR_OUT = 5;

/** What the signs of one kind and direction do to the verdict, given those that point the other way; null for nothing. */
export function outcomeOfSigns(
  signs: readonly Sign[],
  opposite: readonly Sign[],
  { differences }: Footing,
  suiteCases: number,
  leaning: Leaning = 'level',
): Exclude<Outcome, 'pass'> | null {
  const [proven, against] = [signs, opposite].map((all) => all.filter(({ isOnSameInput }) => isOnSameInput));
  const casesOf = (all: readonly Sign[]): number => new Set(all.map(({ finding }) => finding.case)).size;
  const isGross = (all: readonly Sign[]): boolean => all.some((sign) => sign.isGross);
  if (differences === 'few' && casesOf(against) < BOTH_WAYS_CASES) {
    return proven.length > 0 ? 'fail' : isGross(signs) ? 'unsure' : null;
  }
  if (against.length > 0) return null;
  const byCheck = [...groupBy(proven, ({ finding }) => finding.check).values()];
  const steps = largest(byCheck.map((own) => sum(own.map((sign) => sign.steps))));
  if (casesOf(proven) >= Math.min(2, suiteCases) && steps >= oneWaySteps(suiteCases)) return 'fail';
  const isBorneOut = proven.length > 0 && leaning === 'much worse';
  if (differences === 'many') return isBorneOut && suiteCases >= LEAST_CASES_TO_BEAR_OUT ? 'fail' : null;
  return isBorneOut || casesOf(proven) === suiteCases ? 'fail' : isGross(proven) ? 'unsure' : null;
}

/** What the steps in lockstep lose, as a whole. `z` is their sum in standard deviations of a sum with random signs. */
export function balanceOf(losses: readonly number[]): { mean: number; z: number; odds: number } {
  const [lost, gained] = [1, -1].map((sign) => sum(losses.map((loss) => Math.max(0, sign * loss))));
  return { mean: mean(losses), z: sum(losses) / Math.sqrt(sum(losses.map((loss) => loss ** 2))), odds: lost / gained };
}

/** How one-sided a loss in lockstep has to be, in jaccard itself or in the share of each step's gain. */
const ONE_WAY_OVERLAP = {
  few: { jaccard: { z: 0, odds: 4 }, gain: { z: 2, odds: 2 } },
  many: { jaccard: { z: 1.75, odds: 5 }, gain: { z: 2.75, odds: 2.5 } },
};
/** Of two equally good trainings, one is often a little bolder at every step. It does not lose this share of the gain. */
const LARGE_LOST_SHARE = 0.2;

/**
 * Whether the overlap in lockstep is worse, or with `sign` −1 better, with steps as the unit. Where many steps differ,
 * the losses have to outweigh the gains several times, which chance does ever more seldom as a suite grows. They also
 * have to be large, or to show in the `leaning` of the trials that run free.
 */
export function isOverlapPast(
  shifts: readonly LockstepShift[],
  sign: 1 | -1,
  leaning: Leaning,
  { differences, margins }: Footing & { readonly margins: Margins },
): boolean {
  const jaccard = balanceOf(shifts.map(({ worseBy }) => sign * worseBy));
  const gain = balanceOf(shifts.map((shift) => sign * lostShare(shift)));
  // Where the mean overlap is clearly better, many small losses do not outweigh it.
  if (jaccard.mean < -margins.lockstep_jaccard) return false;
  if (differences !== 'few' && (sign < 0 || leaning === 'better')) return false;
  if (differences === 'many' && leaning !== 'much worse' && gain.mean <= LARGE_LOST_SHARE) return false;
  const needs =
    ONE_WAY_OVERLAP[differences === 'few' || (differences === 'slight' && leaning !== 'level') ? 'few' : 'many'];
  const meets = (balance: typeof gain, least: typeof needs.gain): boolean =>
    balance.z >= least.z && balance.odds >= least.odds;
  return (
    (jaccard.mean > margins.lockstep_jaccard && meets(jaccard, needs.jaccard)) ||
    (gain.mean > margins.lockstep_gain && meets(gain, needs.gain))
  );
}

/** A model may lose a mask that hardly overlapped the reference by chance. One that was at least this good, never. */
export const leastJaccardToEmpty = ({ differences }: Footing): number => (differences === 'few' ? 0 : 0.5);
