import { groupBy } from '../../src/base/collections.js';
import { tQuantile } from '../../src/base/distributions.js';
import { mean, partialMean, variance } from '../../src/base/summary-statistics.js';
import { valueOf, type Curve, type ReportTrial } from './data.js';
import { isShare, numberText } from './labels.js';

const CONFIDENCE = 0.95;

export interface Estimate {
  readonly mean: number | null;
  /** Student's 95% interval, cut to the values that the measure can take; absent under two samples. */
  readonly interval?: readonly [low: number, high: number];
  /** The samples that have a value. */
  readonly count: number;
}

/** The independent samples among some trials: their cases or, where there is only one and `only` allows it, its trials. */
export function samplesOf(trials: readonly ReportTrial[], only?: 'cases'): ReportTrial[][] {
  const cases = [...groupBy(trials, (trial) => trial.case).values()];
  return cases.length > 1 || only ? cases : trials.map((trial) => [trial]);
}

export const meanAt = (
  trials: readonly ReportTrial[],
  key: Parameters<typeof valueOf>[1],
  step: number,
): number | null => partialMean(trials.map((trial) => valueOf(trial, key, step))).mean;

/** A value's mean over samples, each of which is the mean of its trials. The value lies between 0 and `most`. */
export function estimateOf(
  samples: readonly (readonly ReportTrial[])[],
  of: (trial: ReportTrial) => number | null,
  most: number,
): Estimate {
  const values = samples.map((trials) => partialMean(trials.map(of)).mean).filter((value) => value !== null);
  const count = values.length;
  if (count < 2) return { mean: values.at(0) ?? null, count };
  const radius = Math.sqrt(variance(values) / count) * tQuantile((1 + CONFIDENCE) / 2, count - 1);
  const [low, high] = [mean(values) - radius, mean(values) + radius];
  return { mean: mean(values), interval: [Math.max(low, 0), Math.min(high, most)], count };
}

export const estimateAt = (samples: readonly (readonly ReportTrial[])[], curve: Curve, step: number): Estimate =>
  estimateOf(samples, (trial) => valueOf(trial, curve, step), isShare(curve) ? 1 : Infinity);

export const estimateText = ({ mean, interval }: Estimate, digits: number): string =>
  numberText(mean, digits) + (interval ? ` (${interval.map((end) => numberText(end, digits)).join(' to ')})` : '');

/** For a CSV file. The report keeps its values in single precision. */
export const rounded = (value: number | null | undefined): number | null | undefined =>
  value && Number(value.toPrecision(7));
