// What a step has changed in a mask. The measures, the user and the recorder all ask, so it is worked out once.
import { memoized } from '../base/collections.js';
import { difference } from './mask-algebra.js';
import { firstRunFrom, type Mask } from './mask.js';

const differencesTo = memoized((after: Mask) => memoized((before: Mask) => difference(before, after)));

/** The same as `difference`, but kept for as long as both masks live. */
export const stepDifference = (before: Mask, after: Mask): Mask => differencesTo(after)(before);

/** So many runs tell whether a large mask has changed all over. */
const SAMPLED_RUNS = 64;

/**
 * The difference between two masks, or null where it has more runs than a share of those of `after`. A sample that
 * points to far more is taken at its word.
 */
export function smallChange(before: Mask, after: Mask, mostShare: number): Mask | null {
  const { runs } = after;
  let changed = 0;
  for (let sample = 0; sample < SAMPLED_RUNS && runs.length > 100 * SAMPLED_RUNS; sample++) {
    const i = 2 * Math.floor(((sample + 0.5) * runs.length) / 2 / SAMPLED_RUNS);
    const j = firstRunFrom(before, runs[i]);
    if (before.runs[j] !== runs[i] || before.runs[j + 1] !== runs[i + 1]) changed++;
  }
  if (changed > 2 * mostShare * SAMPLED_RUNS) return null;
  const change = stepDifference(before, after);
  return change.runs.length > mostShare * runs.length ? null : change;
}
