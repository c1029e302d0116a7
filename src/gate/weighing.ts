// One figure's loss over cases, and how far chance could have moved it.
import { groupBy } from '../base/collections.js';
import { tCdf, tQuantile } from '../base/distributions.js';
import { mean, variance } from '../base/summary-statistics.js';
import type { TrialPair } from './checks/pair.js';
import type { GatedFigure } from './gated-figures.js';

/**
 * A few cases say little of how cases vary. Where a figure is made of single steps, the variance that those alone would
 * give is mixed in, with the weight of this many cases. It also keeps two equal counts from passing for certainty.
 */
const WEIGHT_OF_STEPS = 5;

export interface CaseLoss {
  readonly case: string;
  readonly base: number;
  readonly next: number;
  /** Negative for a gain. */
  readonly loss: number;
}

export interface Weighing {
  readonly figure: GatedFigure;
  /** Each case's mean over users and seeds, the worst first. */
  readonly cases: readonly CaseLoss[];
  /** The means over cases. */
  readonly base: number;
  readonly next: number;
  readonly loss: number;
  readonly standardError: number;
  /** The degrees of freedom of Student's t; 0 where nothing can be said of chance. */
  readonly freedom: number;
}

/** Null where no case has the figure in both versions. */
export function weigh(figure: GatedFigure, pairs: readonly TrialPair[], steps: number): Weighing | null {
  const sign = figure.isHigherBetter ? -1 : 1;
  const cases = [...groupBy(pairs, ({ next }) => next.case)].flatMap(([name, own]) => {
    const values = own.flatMap((pair) => figure.valuesOf(pair, steps) ?? []);
    if (values.length === 0) return [];
    const [base, next] = [mean(values.map((each) => each.base)), mean(values.map((each) => each.next))];
    const stepVariance = mean(values.map((each) => each.stepVariance ?? NaN));
    return { case: name, base, next, loss: sign * (next - base), stepVariance };
  });
  if (cases.length === 0) return null;
  const meanOf = (key: 'base' | 'next' | 'loss' | 'stepVariance'): number => mean(cases.map((each) => each[key]));
  const weight = Number.isNaN(meanOf('stepVariance')) ? 0 : WEIGHT_OF_STEPS;
  const ofCases = cases.length > 1 ? (cases.length - 1) * variance(cases.map(({ loss }) => loss)) : 0;
  const freedom = cases.length - 1 + weight;
  const spread = (ofCases + (weight && weight * meanOf('stepVariance'))) / freedom;
  return {
    figure,
    cases: cases.sort((a, b) => b.loss - a.loss),
    ...{ base: meanOf('base'), next: meanOf('next'), loss: meanOf('loss') },
    standardError: Math.sqrt(spread / cases.length),
    freedom,
  };
}

/** The one-sided p-value of a loss, or with `sign` −1 of a gain, where the true one is only `allowed`. */
export function chanceOf({ loss, standardError, freedom }: Weighing, sign: 1 | -1, allowed = 0): number {
  const excess = sign * loss - allowed;
  return freedom === 0 || excess === 0 ? 1 : tCdf(-excess / standardError, freedom);
}

/** Half the width of the interval that leaves out 0 where `chanceOf` is under `p`; null where there is none. */
export const radiusOf = ({ standardError, freedom }: Weighing, p: number): number | null =>
  freedom === 0 ? null : standardError * tQuantile(1 - p, freedom);
