// `--expect same`: no step may differ, beyond the editor's recorded noise.
import { counted } from '../../base/text-table.js';
import type { Margins } from '../../suites/gate-keys.js';
import { stepsBeyondNoise } from '../extent.js';
import { largestJaccardOf, type Noise } from '../noise.js';
import { shiftsBetween, shown, startOf } from '../scores.js';
import { findingAt, placeOf, type Finding } from '../verdict.js';
import { valueAt } from '../../runs/figures.js';
import type { TrialPair } from './pair.js';

function firstDifference(pair: TrialPair, margins: Margins, noise?: Noise): number | null {
  const { base, next, lockstep, partedAt } = pair;
  if (!noise || partedAt === null) return partedAt;
  if (Math.abs(startOf(base) - startOf(next)) > largestJaccardOf(noise)) return 0;
  if (lockstep) return stepsBeyondNoise(pair, margins, noise).at(0) ?? null;
  // After the step at which they part, two trials have other inputs.
  const gap = shiftsBetween(base, next, 'jaccard').find(({ step }) => step === partedAt);
  return Math.abs(gap?.worseBy ?? 0) > largestJaccardOf(noise) ? partedAt : null;
}

/** The first step that differs, if one does. */
export function checkSame(pairs: readonly TrialPair[], margins: Margins, noise?: Noise): Finding[] {
  const differing = pairs.flatMap((pair) => {
    const step = firstDifference(pair, margins, noise);
    return step === null ? [] : { pair, step };
  });
  return differing.slice(0, 1).map(({ pair: { base, next, lockstep = next }, step }) => {
    const [was, now] = [base, lockstep].map((trial) => valueAt(trial, 'jaccard', step));
    const first = `this is the first step that differs from the base${noise ? " by more than the editor's noise" : ''}`;
    const rest = `${differing.length} of ${counted(pairs.length, 'trial')} have such a step`;
    const message = `${first}: jaccard is ${shown('jaccard', now)}, and was ${shown('jaccard', was)}; ${rest}`;
    const place = placeOf(next, Math.min(step, next.steps.length - 1));
    return findingAt(place, { check: 'expect', measure: 'jaccard', base: was, new: now, message });
  });
}
