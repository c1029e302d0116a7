// What a model says of a row, whether it is one list of rules or a forest of trees.
import { sum } from '../../base/summary-statistics.js';
import { majority, type Examples } from './examples.js';
import { reached, rulesFired, type Rule } from './rules.js';

export interface Learned {
  /** Empty for a forest. */
  readonly rules: readonly Rule[];
  /** A forest's trees, each as the list of its leaves. */
  readonly trees?: readonly (readonly Rule[])[];
  /** The smallest leaf that a forest has chosen for itself. */
  readonly minLeaf?: number;
  /** Predictions on the training rows, each by a model that did not learn from that row's group. */
  readonly heldOut?: readonly Prediction[];
}

export interface Guess {
  /** The class, as its place among the classes. */
  readonly label: number;
  readonly probabilities: readonly number[];
}

export interface Prediction extends Guess {
  readonly truth: number;
}

/** A rule's probabilities are the classes' shares of its training rows. Several trees' leaves give their mean. */
export function guessOf(fired: readonly Rule[]): Guess {
  const shareOf = (rule: Rule, label: number): number =>
    reached(rule) > 0 ? rule.counts[label] / reached(rule) : Number(rule.label === label);
  const probabilities = fired[0].counts.map(
    (_, label) => sum(fired.map((rule) => shareOf(rule, label))) / fired.length,
  );
  return { label: fired.length === 1 ? fired[0].label : majority(probabilities), probabilities };
}

export function predictionsOf({ rules, trees = [rules] }: Learned, test: Examples): Prediction[] {
  const fired = trees.map((tree) => rulesFired(tree, test));
  return test.rows.map((row, place) => ({ truth: test.labels[row], ...guessOf(fired.map((each) => each[place])) }));
}
