// From the contours of one plane to its pixels.
import { groupBy } from '../../base/collections.js';
import { fillPolygons, type Polygon } from '../../kernels/fill-polygons.js';
import type { GridSize, Voxel } from '../../volume/grid.js';
import { unionOfAll } from '../../volume/label-masks.js';
import { subtract, union } from '../../volume/mask-algebra.js';
import { isEmpty, MaskBuilder, maskOfVoxels, sameMask, type Mask } from '../../volume/mask.js';

/** How far, in pixels, the rounding of its coordinates may have moved a corner from a pixel's centre. */
const ROUNDING = 0.2;

export const isOnCentre = (corner: Polygon[number]): boolean =>
  corner.every((index) => Math.abs(index - Math.round(index)) <= ROUNDING);

/** The pixels whose centres an odd number of polygons enclose. `size` is that of one slice. */
export function enclosedOddly(polygons: readonly Polygon[], size: GridSize): Mask {
  const builder = new MaskBuilder(size);
  fillPolygons(polygons, (y, firstX, endX) => builder.add(firstX + size[0] * y, endX + size[0] * y));
  return builder.finish();
}

interface Region {
  readonly mask: Mask;
  readonly area: number;
}

function areaOf(polygon: Polygon): number {
  const [x0, y0] = polygon[0];
  const twice = polygon.reduce((total, [x, y], i) => {
    const [nextX, nextY] = polygon[(i + 1) % polygon.length];
    return total + (x - x0) * (nextY - y0) - (nextX - x0) * (y - y0);
  }, 0);
  return Math.abs(twice) / 2;
}

const liesWithin = ({ mask: inner }: Region, { mask: outer }: Region): boolean =>
  inner.runs[0] >= outer.runs[0] &&
  inner.runs[0] < outer.runs[outer.runs.length - 1] &&
  isEmpty(subtract(inner, outer));

/** The two sides of a wall thinner than a pixel may enclose the same pixels too, but their areas differ. */
const isDouble = (a: Region, b: Region): boolean =>
  Math.abs(a.area - b.area) <= 1e-3 * a.area && sameMask(a.mask, b.mask);

/** The union of polygons, where one wholly within another is a hole, and one within a hole is an island. */
export function enclosedByAny(polygons: readonly Polygon[], size: GridSize): Mask {
  const largestFirst = polygons
    .map((polygon) => ({ mask: enclosedOddly([polygon], size), area: areaOf(polygon) }))
    .filter(({ mask }) => !isEmpty(mask))
    .sort((a, b) => b.area - a.area);
  const nested: (Region & { depth: number; holes: Mask[] })[] = [];
  for (const region of largestFirst) {
    const around = nested.filter((outer) => liesWithin(region, outer));
    if (around.some((outer) => isDouble(outer, region))) continue;
    const depth = around.reduce((deepest, outer) => Math.max(deepest, outer.depth + 1), 0);
    if (depth % 2 === 1) for (const outer of around) outer.holes.push(region.mask);
    nested.push({ ...region, depth, holes: [] });
  }
  const solids = nested.filter(({ depth }) => depth % 2 === 0);
  return unionOfAll(
    solids.map(({ mask, holes }) => subtract(mask, unionOfAll(holes, size))),
    size,
  );
}

const greatestDivisor = (a: number, b: number): number => (b === 0 ? Math.abs(a) : greatestDivisor(b, a % b));

/** The pixels whose centres lie on an edge between two centres. A polygon may be a line or a point. */
function centresOn(polygon: Polygon): Voxel[] {
  return polygon.flatMap(([x, y], i) => {
    const [nextX, nextY] = polygon[(i + 1) % polygon.length];
    if (![x, y].every(Number.isInteger)) return [];
    const steps = ([nextX, nextY].every(Number.isInteger) && greatestDivisor(nextX - x, nextY - y)) || 1;
    return Array.from({ length: steps }, (_, k): Voxel => [
      x + (k * (nextX - x)) / steps,
      y + (k * (nextY - y)) / steps,
      0,
    ]);
  });
}

/** What `enclosed` gives, and the pixels that the polygons pass through, as OpenCV's findContours means them. */
export function withBorderPixels(polygons: readonly Polygon[], size: GridSize, enclosed: typeof enclosedOddly): Mask {
  const snapped = polygons.map((polygon): Polygon =>
    polygon.every(isOnCentre) ? polygon.map(([x, y]) => [Math.round(x), Math.round(y)]) : polygon,
  );
  return union(enclosed(snapped, size), maskOfVoxels(snapped.flatMap(centresOn), size));
}

/** How often each item occurs, as in "2 POINT, 1 OPEN_PLANAR". */
export const tally = (items: readonly string[]): string =>
  [...groupBy(items, (item) => item)].map(([item, same]) => `${same.length} ${item}`).join(', ');
