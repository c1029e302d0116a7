// Distances from many voxels to one mask. Each voxel is searched from where that is quick, as with few voxels or a
// ragged target. Otherwise a kernel narrows the target down for all of them together. Every way gives the same bits.
import { lazy } from '../base/collections.js';
import { wholeBox } from '../volume/box.js';
import { voxelAt, voxelsIn, type SpacingMm } from '../volume/grid.js';
import { boundingBox, firstRunFrom, voxelsOfRuns, type Mask } from '../volume/mask.js';
import { NearestVoxel } from './nearest.js';
import { doublesAt, inWorkspace, putMask } from './workspace.js';

/** Where the methods part. Tests set other values, to reach every method with small masks. */
export interface FieldThresholds {
  /** A kernel takes about this many voxels of either mask at a time, which bounds its memory. */
  readonly partVoxels: number;
  /** What a kernel costs for each voxel that it measures from, in the time that a search takes for one row. */
  readonly rowsPerVoxel: number;
  /** The same for each voxel of the target. */
  readonly rowsPerTargetVoxel: number;
  /** Voxels that make up more than this share of their box are measured as the whole box. */
  readonly denseShare: number;
}

const THRESHOLDS: FieldThresholds = { partVoxels: 2 ** 18, rowsPerVoxel: 5, rowsPerTargetVoxel: 0.3, denseShare: 0.1 };

/** So many searches, spread over the voxels, tell what all of them would cost. */
const SAMPLES = 8;
/** A search is given up once it has used this share more of its rows than it has done of its voxels. */
const HEAD_START = 0.15;
/** The kernels hold indices, and the points midway between two, as 32-bit floats. Up to here those are exact. */
const LONGEST_SIDE = 2 ** 22;

/** Receives the squared distances in mm² from some voxels, x fastest. The array is used again. */
export type DistanceSink = (squaredMm2: Float64Array) => void;

interface Part extends Mask {
  readonly voxels: number;
}

export class DistanceField {
  readonly nearest: NearestVoxel;
  private readonly targets: () => readonly Part[];

  constructor(
    target: Mask,
    private readonly spacingMm: SpacingMm,
    private readonly thresholds = THRESHOLDS,
  ) {
    this.nearest = new NearestVoxel(target, spacingMm);
    this.targets = lazy(() => partsOf(target, thresholds.partVoxels));
  }

  /** Gives the distance from each voxel of `from` in turn. */
  measure(from: Mask, sink: DistanceSink): void {
    const targets = this.targets();
    const parts = partsOf(from, this.thresholds.partVoxels);
    const values = new Float64Array(parts.reduce((most, { voxels }) => Math.max(most, voxels), 0));
    for (const part of parts) {
      const out = values.subarray(0, part.voxels);
      if (!this.search(part, targets, out)) this.narrow(part, targets, out);
      sink(out);
    }
  }

  /** Measures with a kernel, to one part of the target after another. */
  private narrow(from: Part, targets: readonly Part[], out: Float64Array): void {
    const { start, size } = boundingBox(from) ?? wholeBox(from.size);
    const [spacingX, spacingY, spacingZ] = this.spacingMm;
    const isDense = from.voxels > this.thresholds.denseShare * voxelsIn(size);
    for (const target of targets) {
      inWorkspace(({ reserve, setSpacing, measureByBox, measureByVoxels }) => {
        // `measureByBox` writes up to three values past the last.
        const at = reserve(from.voxels + 3, 8);
        setSpacing(spacingX, spacingY, spacingZ);
        if (isDense) measureByBox(putMask(from), putMask(target), at, start[0], start[1], size[0], size[1]);
        else measureByVoxels(putMask(from), putMask(target), at);
        const squared = doublesAt(at, from.voxels);
        if (target === targets[0]) out.set(squared);
        else for (let i = 0; i < out.length; i++) out[i] = Math.min(out[i], squared[i]);
      });
    }
  }

  /** Gives up, and returns false, where a kernel would be quicker. */
  private search({ size, runs, voxels }: Part, targets: readonly Part[], out: Float64Array): boolean {
    const { nearest, thresholds } = this;
    const [nx, ny] = size;
    let mostRows = targets.length === 0 || Math.max(...size) > LONGEST_SIDE ? Infinity : 0;
    for (const target of targets) {
      mostRows += thresholds.rowsPerVoxel * voxels + thresholds.rowsPerTargetVoxel * target.voxels;
    }
    let before = nearest.rowsSearched;
    for (let sample = 1; sample <= SAMPLES && voxels > 4 * SAMPLES; sample++) {
      // Steps of the golden ratio do not fall in with a pattern in the mask.
      const [x, y, z] = voxelAt(runs[2 * Math.floor((((sample * 0.618) % 1) * runs.length) / 2)], size);
      nearest.squaredFrom(x, y, z);
      if (((nearest.rowsSearched - before) * voxels) / SAMPLES > mostRows) return false;
    }
    before = nearest.rowsSearched;
    for (let i = 0, at = 0; i < runs.length; i += 2) {
      const row = (runs[i] / nx) | 0;
      const z = (row / ny) | 0;
      for (let x = runs[i] - row * nx, end = runs[i + 1] - row * nx; x < end; x++) {
        out[at++] = nearest.squaredFrom(x, row - z * ny, z);
        if (nearest.rowsSearched - before > mostRows * (HEAD_START + at / voxels)) return false;
      }
    }
    return true;
  }
}

/** Cuts a mask into parts of whole slices, each with at most so many voxels. A larger slice is cut between its runs. */
function partsOf(mask: Mask, mostVoxels: number): Part[] {
  const { size, runs } = mask;
  const area = size[0] * size[1];
  const parts: Part[] = [];
  let [first, voxels] = [0, 0];
  for (let at = 0; at < runs.length;) {
    let end = firstRunFrom(mask, runs[at] - (runs[at] % area) + area);
    let more = voxelsOfRuns(runs, at, end);
    while (more > mostVoxels && end - at > 2) more = voxelsOfRuns(runs, at, (end = at + (((end - at) >> 2) << 1)));
    if (voxels > 0 && voxels + more > mostVoxels) {
      parts.push({ size, runs: runs.subarray(first, at), voxels });
      [first, voxels] = [at, 0];
    }
    voxels += more;
    at = end;
  }
  return voxels > 0 ? [...parts, { size, runs: runs.subarray(first), voxels }] : parts;
}
