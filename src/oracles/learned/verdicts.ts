// The logic of the learned-oracle paper: from verdicts to classes, and from classes back to verdicts.
import type { Policy } from './settings.js';

export const VERDICTS = ['correct', 'incorrect'] as const;
export type MaskVerdict = (typeof VERDICTS)[number];
export type OracleVerdict = MaskVerdict | 'unknown';

export const CONSISTENCIES = ['consistent', 'inconsistent'] as const;
export type Consistency = (typeof CONSISTENCIES)[number];

/** Table 3. Two incorrect masks may be wrong in the same way or not, so they teach nothing. */
export function consistencyOf(a: MaskVerdict, b: MaskVerdict): Consistency | null {
  if (a !== b) return 'inconsistent';
  return a === 'correct' ? 'consistent' : null;
}

/** Table 2. */
export function inferredVerdict(earlier: MaskVerdict, consistency: Consistency): OracleVerdict {
  if (consistency === 'consistent') return earlier;
  return earlier === 'correct' ? 'incorrect' : 'unknown';
}

/** A new mask beside an earlier one that a person has judged. */
export interface VersionComparison {
  readonly earlier: MaskVerdict;
  readonly consistency: Consistency;
  /** False where the model is too unsure of this pair. */
  readonly trusted: boolean;
}

const VOTES: Readonly<Record<OracleVerdict, number>> = { correct: 1, incorrect: -1, unknown: 0 };

/**
 * Table 13: a mask's verdict from its comparisons, oldest first. A comparison that is not trusted might
 * have gone either way; where that could change the outcome, as with a tie, the mask is for a person.
 */
export function caseVerdict(comparisons: readonly VersionComparison[], policy: Policy): OracleVerdict {
  let [least, most] = [0, 0];
  for (const { earlier, consistency, trusted } of policy === 'latest' ? comparisons.slice(-1) : comparisons) {
    const possible = trusted ? [consistency] : CONSISTENCIES;
    const votes = possible.map((outcome) => VOTES[inferredVerdict(earlier, outcome)]);
    least += Math.min(...votes);
    most += Math.max(...votes);
  }
  return least > 0 ? 'correct' : most < 0 ? 'incorrect' : 'unknown';
}

/** A version is correct from the agreed share of correct cases, and unknown where its unknown cases could tip it. */
export function versionVerdict(cases: readonly OracleVerdict[], passRate: number): OracleVerdict {
  const passesWithout = (...lost: OracleVerdict[]): boolean =>
    cases.filter((verdict) => !lost.includes(verdict)).length / cases.length >= passRate;
  if (passesWithout('incorrect', 'unknown')) return 'correct';
  return passesWithout('incorrect') ? 'unknown' : 'incorrect';
}
