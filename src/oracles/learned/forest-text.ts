// A forest has too many rules to read, so it is described by what its trees look at.
import { memoized } from '../../base/collections.js';
import { sum } from '../../base/summary-statistics.js';
import { percent, textTable } from '../../base/text-table.js';
import { branchesOf, type Branch } from './rule-text.js';
import type { Rule } from './rules.js';

type Trees = readonly (readonly Rule[])[];

/** The Gini index of some rows, times their number. */
const impurity = (counts: readonly number[]): number => sum(counts) - sum(counts.map((n) => n * n)) / sum(counts);

/** Each attribute's share of the impurity that the forest's splits remove, largest first. */
export const importancesOf = memoized((trees: Trees): [attribute: string, share: number][] => {
  const gains = new Map<string, number>();
  function countsBelow(forks: readonly Branch[]): number[] {
    const [low, high] = forks.map((branch) => ('leaf' in branch ? branch.leaf.counts : countsBelow(branch.forks)));
    const counts = low.map((count, label) => count + high[label]);
    const { attribute } = forks[0].condition;
    gains.set(attribute, (gains.get(attribute) ?? 0) + impurity(counts) - impurity(low) - impurity(high));
    return counts;
  }
  for (const leaves of trees.filter(({ length }) => length > 1)) countsBelow(branchesOf(leaves));
  const total = sum([...gains.values()]);
  return [...gains].sort((a, b) => b[1] - a[1]).map(([attribute, gain]) => [attribute, total > 0 ? gain / total : 0]);
});

export const forestText = (trees: Trees): string =>
  textTable(
    ['attribute', 'importance'],
    importancesOf(trees).map(([attribute, share]) => [attribute, percent(share)]),
  );
