// Repeated cross-validation, and what is read from its predictions.
import { groupBy, range } from '../../base/collections.js';
import { seededRandom } from '../../base/random.js';
import { sum } from '../../base/summary-statistics.js';
import type { Examples } from './examples.js';
import { stratifiedFolds, type Fold } from './folds.js';
import type { Model } from './model-file.js';
import type { Prediction } from './prediction.js';

export const REPEATS = 10;
export const FOLDS = 10;

type RocPoint = readonly [falsePositiveRate: number, truePositiveRate: number];

export type Validation = NonNullable<Model['validation']>;

/** The folds of 10 × stratified 10-fold validation, made one repeat at a time. They depend on no attribute. */
export function* validationFolds(examples: Examples, seed: number): Generator<Fold> {
  for (const repeat of range(REPEATS)) yield* stratifiedFolds(examples, FOLDS, seededRandom(seed, 'folds', repeat));
}

export const accuracyOf = (predictions: readonly Prediction[]): number =>
  predictions.filter(({ truth, label }) => label === truth).length / predictions.length;

/** Scores predictions among which every class occurs as a truth. */
export function validationOf(predictions: readonly Prediction[], classCount: number): Validation {
  const labels = range(classCount);
  const confusion = labels.map(() => labels.map(() => 0));
  for (const { truth, label } of predictions) confusion[truth][label]++;
  const trueShares = confusion.map((row) => sum(row) / predictions.length);
  const predictedShares = labels.map((label) => sum(confusion.map((row) => row[label])) / predictions.length);
  const byChance = sum(labels.map((label) => trueShares[label] * predictedShares[label]));
  const accuracy = accuracyOf(predictions);
  const roc = labels.map((label) => rocCurve(predictions, label));
  const auc = sum(labels.map((label) => trueShares[label] * areaUnder(roc[label])));
  return { accuracy, auc, kappa: (accuracy - byChance) / (1 - byChance), confusion, roc };
}

function rocCurve(predictions: readonly Prediction[], label: number): RocPoint[] {
  const scoreOf = ({ probabilities }: Prediction): number => probabilities[label];
  const positivesIn = (some: readonly Prediction[]): number => some.filter(({ truth }) => truth === label).length;
  const positives = positivesIn(predictions);
  const curve: RocPoint[] = [[0, 0]];
  let [hits, passed] = [0, 0];
  for (const [, tied] of [...groupBy(predictions, scoreOf)].sort(([a], [b]) => b - a)) {
    hits += positivesIn(tied);
    passed += tied.length;
    curve.push([(passed - hits) / (predictions.length - positives), hits / positives]);
  }
  return curve;
}

const areaUnder = (curve: readonly RocPoint[]): number =>
  sum(curve.slice(1).map(([x, y], before) => ((x - curve[before][0]) * (y + curve[before][1])) / 2));
