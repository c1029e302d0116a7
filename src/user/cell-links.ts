// Which cells of a rim a stroke may go between, and the routes along those links.

/** For each cell of a connected part, in rising order, the cells that it is linked to. */
export type Part = ReadonlyMap<number, readonly number[]>;

/** Straight links come first, and so win ties. A diagonal is left out where the way round the corner exists. */
function linksOf(cell: number, cells: ReadonlySet<number>, width: number): number[] {
  const links: number[] = [];
  for (const step of [-width, -1, 1, width]) if (cells.has(cell + step)) links.push(cell + step);
  for (const down of [-width, width]) {
    for (const side of [-1, 1]) if (isDiagonalLink(cell, down, side, cells)) links.push(cell + down + side);
  }
  return links;
}

const isDiagonalLink = (cell: number, down: number, side: number, cells: ReadonlySet<number>): boolean =>
  cells.has(cell + down + side) && !cells.has(cell + down) && !cells.has(cell + side);

/** The connected parts, by their lowest cells. */
export function partsOf(cells: ReadonlySet<number>, width: number): Part[] {
  const unseen = new Set(cells);
  const parts: Part[] = [];
  for (const first of unseen) {
    unseen.delete(first);
    const reached: [number, number[]][] = [[first, linksOf(first, cells, width)]];
    for (const [, links] of reached) {
      for (const next of links) if (unseen.delete(next)) reached.push([next, linksOf(next, cells, width)]);
    }
    parts.push(new Map(reached.sort((a, b) => a[0] - b[0])));
  }
  return parts;
}

/** A diagonal costs as much as this many straight steps, so that paths keep their corners. */
const DIAGONAL_STEPS = 3;

/** What the link between two cells costs, in straight steps. */
export function linkSteps(cell: number, next: number, width: number): number {
  const apart = Math.abs(next - cell);
  return apart === 1 || apart === width ? 1 : DIAGONAL_STEPS;
}

/** The shortest routes within one part. */
export interface Routes {
  /** Of cells that are equally far, the lowest. */
  farthestFrom(cell: number): { readonly cell: number; readonly length: number };
  between(lower: number, higher: number): number[];
}
