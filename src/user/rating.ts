export interface Weights {
  /** Of size, or of distance. */
  readonly alpha: number;
  /** Of compactness. */
  readonly beta: number;
  /** Of nearness to the error's middle slice. */
  readonly gamma: number;
  /** The share by which ratings in the previous step's view rise. */
  readonly viewReward: number;
}

export const PAPER_WEIGHTS: Weights = { alpha: 1, beta: 1.5, gamma: 1, viewReward: 0.1 };

export interface Rated<Item> {
  readonly item: Item;
  readonly rating: number;
}

/** How many errors and slices a step remembers as its reasons. */
export const SHORTLIST = 4;

/** Ratings this close to the best are tied with it. */
const TIE = 1e-9;

/**
 * The best few, best first. Among those tied for a place, `tieOrder` decides as in `sort`, and then the order given.
 * Each item is rated once, in order. O(items × count).
 */
export function shortlistBy<Item>(
  items: readonly Item[],
  rate: (item: Item) => number,
  tieOrder: (a: Item, b: Item) => number = () => 0,
  count = SHORTLIST,
): Rated<Item>[] {
  const ratings = new Float64Array(items.length);
  for (let i = 0; i < items.length; i++) ratings[i] = rate(items[i]);
  const chosen: Rated<Item>[] = [];
  while (chosen.length < Math.min(count, items.length)) {
    let [top, winner] = [-Infinity, -1];
    for (let i = 0; i < ratings.length; i++) if (ratings[i] > top) top = ratings[i];
    for (let i = 0; i < ratings.length; i++) {
      if (ratings[i] >= top - TIE && (winner < 0 || tieOrder(items[i], items[winner]) < 0)) winner = i;
    }
    chosen.push({ item: items[winner], rating: ratings[winner] });
    // No comparison with NaN holds, so the winner is out of the later rounds.
    ratings[winner] = NaN;
  }
  return chosen;
}

/** The same for items that are rated already. */
export const shortlist = <Item>(
  candidates: readonly Rated<Item>[],
  tieOrder: (a: Item, b: Item) => number = () => 0,
  count = SHORTLIST,
): Rated<Item>[] =>
  shortlistBy(
    candidates,
    ({ rating }) => rating,
    (a, b) => tieOrder(a.item, b.item),
    count,
  ).map(({ item }) => item);
