// What each part of a fit gives, and the small tools that they share.
import { mean } from '../base/summary-statistics.js';
import type { OwnSettings } from '../user/named.js';

/** Some settings of a user, and what they rest on. */
export interface Estimate {
  readonly settings: OwnSettings;
  /** The number of actions that bear on them. */
  readonly actions: number;
  readonly basis: string;
}

export const rounded = (value: number, digits = 2): number => Number(value.toFixed(digits));

export const shareOf = <Item>(items: readonly Item[], holds: (item: Item) => boolean): number =>
  mean(items.map((item) => Number(holds(item))));

export const inPercent = (share: number): string => `${Math.round(100 * share)}%`;

/** The first of the items with the highest score. */
export const bestOf = <Item extends { readonly score: number }>(items: readonly Item[]): Item =>
  items.reduce((best, item) => (item.score > best.score + 1e-9 ? item : best));

/**
 * The value of a setting at which a simulated user shows the `observed` figure, which must rise with the setting. It is
 * interpolated between two of the `candidates`, which are in rising order.
 */
export function calibrated(
  candidates: readonly number[],
  simulated: (value: number) => number,
  observed: number,
): number {
  let [low, high] = [0, candidates.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (simulated(candidates[middle]) < observed) low = middle;
    else high = middle;
  }
  const [from, to] = [simulated(candidates[low]), simulated(candidates[high])];
  const share = to > from ? Math.min(Math.max((observed - from) / (to - from), 0), 1) : 0;
  return candidates[low] + share * (candidates[high] - candidates[low]);
}
