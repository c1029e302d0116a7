// A test on paired differences, such as one per case.
import { tCdf, tQuantile } from './distributions.js';
import { mean, variance } from './summary-statistics.js';

export interface PairedInterval {
  readonly interval: readonly [low: number, high: number];
  readonly p: number;
}

/** Student's interval and two-sided p-value for the mean of two or more differences, with Bonferroni's correction. */
export function pairedInterval(
  differences: readonly number[],
  confidence: number,
  comparisons: number,
): PairedInterval {
  const centre = mean(differences);
  const freedom = differences.length - 1;
  const standardError = Math.sqrt(variance(differences) / differences.length);
  if (standardError === 0) return { interval: [centre, centre], p: centre === 0 ? 1 : 0 };
  const radius = standardError * tQuantile(1 - (1 - confidence) / comparisons / 2, freedom);
  const p = 2 * tCdf(-Math.abs(centre) / standardError, freedom);
  return { interval: [centre - radius, centre + radius], p: Math.min(1, p * comparisons) };
}
