// Distances from many voxels to one mask. Each slice is searched voxel by voxel, or transformed as a whole once that
// is cheaper. Both ways give the same bits.
import { lazy } from '../base/collections.js';
import { growBox, joinBoxes, wholeBox, type Box } from '../volume/box.js';
import { voxelsIn, type GridSize, type SpacingMm } from '../volume/grid.js';
import { boundingBox, slab, voxelCount, type Mask } from '../volume/mask.js';
import { NearestVoxel } from './nearest.js';
import { SliceTransform } from './slice-transform.js';

/** The squared distances in mm² from a rectangle of one slice. */
interface Table {
  readonly box: Box;
  readonly squared: Float64Array;
}

/** A slice is transformed where its searches would visit this many rows for each voxel that the transform visits. */
const ROWS_PER_VOXEL = 0.5;
/** So many searches, spread over a slice, tell what all of them would cost. */
const SAMPLES = 12;
/** A kept table reaches this far beyond the voxels that were asked for, since the next edit is probably near. */
const MARGIN = [8, 8, 0] as const;
/** For all fields of a thread together, so that a hundred labels need no more memory than one. */
const MOST_KEPT_BYTES = 160 * 2 ** 20;

/** Every kept table with the map that holds it, oldest first. */
const kept = new Map<Table, Map<number, Table>>();
let keptBytes = 0;

function drop(table: Table): void {
  kept.get(table)?.delete(table.box.start[2]);
  kept.delete(table);
  keptBytes -= table.squared.byteLength;
}

function keep(table: Table, holder: Map<number, Table>): void {
  const smaller = holder.get(table.box.start[2]);
  if (smaller) drop(smaller);
  holder.set(table.box.start[2], table);
  kept.set(table, holder);
  keptBytes += table.squared.byteLength;
  for (const oldest of kept.keys()) {
    if (keptBytes <= MOST_KEPT_BYTES) break;
    drop(oldest);
  }
}

const covers = ({ start, size }: Box, inner: Box): boolean =>
  inner.start[0] >= start[0] &&
  inner.start[1] >= start[1] &&
  inner.start[0] + inner.size[0] <= start[0] + size[0] &&
  inner.start[1] + inner.size[1] <= start[1] + size[1];

/** Receives the squared distances in mm² from the voxels of one slice, x fastest. The array is used again. */
export type DistanceSink = (squaredMm2: Float64Array) => void;

export class DistanceField {
  readonly nearest: NearestVoxel;
  private readonly targetBox: () => Box;
  /** The first transform also sorts the target into columns, so searches go on for at least this many rows. */
  private readonly fewestRows: number;
  private readonly transform: () => SliceTransform;
  private readonly tables = new Map<number, Table>();
  /** For each slice, the rows that searches have visited since its last transform. */
  private readonly rowsSpent: Float64Array;

  constructor(target: Mask, spacingMm: SpacingMm) {
    this.nearest = new NearestVoxel(target, spacingMm);
    this.targetBox = lazy(() => boundingBox(target) ?? wholeBox(target.size));
    this.fewestRows = target.runs.length;
    this.transform = lazy(() => new SliceTransform(target, this.targetBox(), spacingMm));
    this.rowsSpent = new Float64Array(target.size[2]);
  }

  /** Gives the distance from each voxel of `from` in turn. With `keepsTables`, later calls near these voxels are quick. */
  measure(from: Mask, sink: DistanceSink, keepsTables = false): void {
    const area = from.size[0] * from.size[1];
    let values = new Float64Array(0);
    for (let i = 0; i < from.runs.length;) {
      const z = Math.floor(from.runs[i] / area);
      const part = slab(from, z, z);
      const [box, count] = [boundingBox(part) ?? wholeBox(from.size), voxelCount(part)];
      i += part.runs.length;
      if (values.length < count) values = new Float64Array(2 * count);
      const table = this.tables.get(z);
      if (table && covers(table.box, box)) lookUp(part, table, values);
      else if (!this.search(part, box, count, values)) {
        this.rowsSpent[z] = 0;
        if (keepsTables) lookUp(part, this.newTable(box, from.size), values);
        else this.transform().writeFor(part, box, values);
      }
      sink(values.subarray(0, count));
    }
  }

  private newTable(needed: Box, size: GridSize): Table {
    const box = growBox(joinBoxes([needed, this.tables.get(needed.start[2])?.box ?? needed]), MARGIN, size);
    const table = { box, squared: new Float64Array(voxelsIn(box.size)) };
    this.transform().write(box, table.squared);
    keep(table, this.tables);
    return table;
  }

  /** Searches from the `count` voxels of one slice. It gives up, and returns false, where a transform would be quicker. */
  private search({ size: [nx, ny], runs }: Mask, box: Box, count: number, out: Float64Array): boolean {
    const { nearest, rowsSpent } = this;
    const z = box.start[2];
    const before = nearest.rowsSearched;
    const isTooSlow = (rows: number): boolean =>
      nearest.rowsSearched > this.fewestRows && rowsSpent[z] + rows > ROWS_PER_VOXEL * this.costOfTransform(box);

    for (let sample = 1; sample <= SAMPLES && count > 4 * SAMPLES; sample++) {
      const start = runs[2 * Math.floor((((sample * 0.618) % 1) * runs.length) / 2)];
      nearest.squaredFrom(start % nx, ((start / nx) | 0) - z * ny, z);
      if (isTooSlow(((nearest.rowsSearched - before) * count) / SAMPLES)) return false;
    }
    for (let i = 0, at = 0; i < runs.length; i += 2) {
      const row = (runs[i] / nx) | 0;
      for (let x = runs[i] - row * nx, end = runs[i + 1] - row * nx; x < end; x++) {
        out[at++] = nearest.squaredFrom(x, row - z * ny, z);
        if (at % 16 === 1 && isTooSlow(nearest.rowsSearched - before)) return false;
      }
    }
    rowsSpent[z] += nearest.rowsSearched - before;
    return true;
  }

  private costOfTransform({ size }: Box): number {
    const [width, height] = this.targetBox().size;
    return width * (height + 2 * size[1]) + voxelsIn(size);
  }
}

function lookUp({ size: [nx, ny], runs }: Mask, { box, squared }: Table, out: Float64Array): void {
  const [[x0, y0, z], [width]] = [box.start, box.size];
  let rowEnd = nx * (y0 + 1 + ny * z);
  let shift = rowEnd - nx + x0;
  for (let i = 0, at = 0; i < runs.length; i += 2) {
    for (; runs[i] >= rowEnd; rowEnd += nx) shift += nx - width;
    for (let cell = runs[i] - shift, end = runs[i + 1] - shift; cell < end; cell++) out[at++] = squared[cell];
  }
}
