import { groupBy, range } from '../../base/collections.js';
import type { Random } from '../../base/random.js';
import { sum } from '../../base/summary-statistics.js';
import { classCounts, where, type Examples } from './examples.js';

export interface Fold {
  readonly training: Examples;
  readonly test: Examples;
}

export const rowsByGroup = ({ rows, groups }: Examples): number[][] => [
  ...groupBy(rows, (row) => groups[row]).values(),
];

export const groupCount = (examples: Examples): number => rowsByGroup(examples).length;

/**
 * Stratified folds that keep a group together. The groups come in random order, and each joins the fold that has the
 * fewest rows of its classes. With fewer groups than `count`, each group is a fold.
 */
export function stratifiedFolds(examples: Examples, count: number, random: Random): Fold[] {
  const groups = rowsByGroup(examples);
  const totals = classCounts(examples);
  const folds = range(Math.min(count, groups.length)).map(() => ({
    rows: new Set<number>(),
    counts: totals.map(() => 0),
  }));
  for (const rows of random.shuffled(groups)) {
    const own = classCounts(examples, rows);
    const crowding = ({ counts }: (typeof folds)[number]): number =>
      sum(own.map((added, label) => added && (added * counts[label]) / totals[label]));
    const fold = folds.reduce((a, b) => ((crowding(b) - crowding(a) || b.rows.size - a.rows.size) < 0 ? b : a));
    for (const row of rows) {
      fold.rows.add(row);
      fold.counts[examples.labels[row]]++;
    }
  }
  return folds.map(({ rows }) => ({
    training: where(examples, (row) => !rows.has(row)),
    test: where(examples, (row) => rows.has(row)),
  }));
}
