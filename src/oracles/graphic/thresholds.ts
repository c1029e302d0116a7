// The three ways to a threshold. Each gives a list, with an entry for each of the oracle's criteria.
import { range } from '../../base/collections.js';
import { InputError } from '../../base/input-error.js';
import { largest } from '../../base/summary-statistics.js';
import type { ThresholdRule } from './grades-schema.js';
import { distancesOf, type GraphicOracle, type Sample } from './oracle.js';

/** The values that the papers try. */
export const SWEEPS = {
  alpha: range(11).map((step) => (10 + step) / 10),
  beta: range(10).map((step) => (1 + step) / 20),
} as const;

export function precisionRule({ file, description: { precision } }: GraphicOracle, otherwise: string): ThresholdRule {
  if (precision !== null) return { by: 'precision', value: precision };
  const remedy = `Add a line such as "precision = 0.1". ${otherwise}`;
  throw new InputError({ file, problem: 'the description has no precision', remedy });
}

/** `ratersByCase` matters only to α. */
export function thresholdsOf(
  oracle: GraphicOracle,
  { by, value }: ThresholdRule,
  ratersByCase: readonly (readonly Sample[])[] = [],
): number[] {
  const maxima = oracle.criteria.map(({ max }) => max);
  // Eq. 8 of the segmentation paper.
  if (by === 'alpha') return largestBetweenRaters(oracle, ratersByCase).map((distance) => value * distance);
  // Eq. 1 of the detection paper.
  if (by === 'beta') return maxima.map((max) => value * max);
  // The description's own, and for the other criteria the same share of their MAX.
  return maxima.map((max) => value * (max / maxima[0]));
}

function largestBetweenRaters(oracle: GraphicOracle, ratersByCase: readonly (readonly Sample[])[]): number[] {
  const pairs = ratersByCase.flatMap((raters) =>
    raters.flatMap((first, i) => raters.slice(i + 1).map((second) => distancesOf(oracle, second, first))),
  );
  return oracle.criteria.map((_, i) => largest([0, ...pairs.map((distances) => distances[i])]));
}
