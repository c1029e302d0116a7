// What every learner returns: rules in order, of which the first that fits decides. A tree is the list of its leaves.
import { sum } from '../../base/summary-statistics.js';
import { classCounts, majority, type Examples } from './examples.js';

export interface Condition {
  readonly attribute: string;
  readonly is: '<=' | '>' | '>=';
  readonly value: number;
}

export interface Rule {
  readonly when: readonly Condition[];
  /** The predicted class, as its place among the classes. */
  readonly label: number;
  /** The training rows that this rule decided, by their true class. */
  readonly counts: readonly number[];
}

/** Learns rules of which at least one fits any row. Only a learner that draws lots looks at `seed`. */
export type Learner = (examples: Examples, settings: { minLeaf: number; seed: number }) => Rule[];

export const holds = ({ is, value }: Condition, actual: number): boolean =>
  is === '<=' ? actual <= value : is === '>' ? actual > value : actual >= value;

/** Tells whether a row of the table meets all conditions. */
export function matcher(when: readonly Condition[], { columns }: Examples): (row: number) => boolean {
  const values = when.map(({ attribute }) => columns[columns.findIndex(({ name }) => name === attribute)].values);
  return (row) => when.every((condition, place) => holds(condition, values[place][row]));
}

/** The rule that decides each of `examples.rows`. */
export function rulesFired(rules: readonly Rule[], examples: Examples): Rule[] {
  const matchers = rules.map(({ when }) => matcher(when, examples));
  return examples.rows.map((row) => rules[matchers.findIndex((fits) => fits(row))]);
}

/** The rule that gives some rows, by default all, their most frequent class. */
export function majorityRule(when: readonly Condition[], examples: Examples, rows = examples.rows): Rule {
  const counts = classCounts(examples, rows);
  return { when, label: majority(counts), counts };
}

export const reached = (rule: Rule): number => sum(rule.counts);

export const wrong = (rule: Rule): number => reached(rule) - rule.counts[rule.label];

/** The share of its training rows that a rule got wrong. One that no row reached has earned no trust. */
export const errorRate = (rule: Rule): number => (reached(rule) === 0 ? 1 : wrong(rule) / reached(rule));

export const attributesUsed = (rules: readonly Rule[]): string[] => [
  ...new Set(rules.flatMap(({ when }) => when.map(({ attribute }) => attribute))),
];
