/** A column that a row may be matched with. */
export interface Link {
  readonly column: number;
  /** Above 0. */
  readonly weight: number;
}

/** A row takes a link, and so displaces the row that held its column. `gain` is that of the whole chain up to here. */
interface Move {
  readonly row: number;
  readonly link: Link | null;
  readonly gain: number;
  readonly before: Move | null;
}

/** A smaller gain is rounding, which could lead a chain round in a circle. */
const LEAST_GAIN = 1e-12;

/**
 * Each row's link in the one-to-one matching of the greatest total weight, or null. Rows join one at a time, each by
 * the chain of displacements that gains most. The earlier rows are matched as well as can be, so going on with a chain
 * never gains more than its latest link did, and few rows are visited.
 */
export function heaviestMatching(linksOf: readonly (readonly Link[])[]): (Link | null)[] {
  const taken = linksOf.map((): Link | null => null);
  const holders = new Map<number, number>();
  for (let newRow = 0; newRow < linksOf.length; newRow++) {
    let best: Move = { row: newRow, link: null, gain: 0, before: null };
    const gainAt = new Map<number, number>();
    const displaced = [best];
    for (const { row, gain: gainSoFar, before } of displaced) {
      for (const link of linksOf[row]) {
        const move = { row, link, gain: gainSoFar + link.weight, before };
        if (move.gain <= Math.max(best.gain, gainAt.get(link.column) ?? 0) + LEAST_GAIN) continue;
        gainAt.set(link.column, move.gain);
        const holder = holders.get(link.column);
        const end: Move =
          holder === undefined
            ? move
            : { row: holder, link: null, gain: move.gain - (taken[holder]?.weight ?? 0), before: move };
        if (end !== move) displaced.push(end);
        if (end.gain > best.gain + LEAST_GAIN) best = end;
      }
    }
    for (let move: Move | null = best; move; move = move.before) {
      taken[move.row] = move.link;
      if (move.link) holders.set(move.link.column, move.row);
    }
  }
  return taken;
}
