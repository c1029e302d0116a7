import { memoized } from '../base/collections.js';
import { DistanceField } from '../kernels/distance-field.js';
import { lastVoxel, type Box } from '../volume/box.js';
import { AXES, type SpacingMm } from '../volume/grid.js';
import { forEachVoxel, MaskBuilder, voxelCount, type Mask } from '../volume/mask.js';
import { Distances } from './distances.js';
import { Tally } from './tally.js';

const SLACK_MM2 = 1e-6;
/** So many voxels in a row are passed over together where a change is far from all of them. */
const BLOCK = 32;

/** The distance from each voxel of the reference's boundary to a changing mask's boundary, its `edge`. */
export class BackwardDistances {
  private readonly squaredMm2: Float64Array;
  /** For each block, a value that none of its squared distances exceeds. */
  private readonly farthestMm2: Float64Array;
  private distances = Distances.NONE;

  constructor(
    private readonly from: Mask,
    private readonly spacingMm: SpacingMm,
  ) {
    this.squaredMm2 = new Float64Array(voxelCount(from));
    this.farthestMm2 = new Float64Array(Math.ceil(this.squaredMm2.length / BLOCK));
  }

  afresh(edge: Mask): Distances {
    const tally = new Tally(this.squaredMm2.length);
    let index = 0;
    this.farthestMm2.fill(0);
    new DistanceField(edge, this.spacingMm).measure(this.from, (squared) => {
      for (let i = 0; i < squared.length; i++) this.set(index++, squared[i]);
      tally.addAll(squared);
    });
    return (this.distances = tally.distances());
  }

  /**
   * `edge` has gained and lost some voxels within a box. A distance shrinks only to a gained voxel, and grows only where
   * a lost voxel was the nearest. Only those that may have grown are measured to the whole edge again.
   */
  afterChange(edge: Mask, gained: Mask, lost: Mask, changed: Box): Distances {
    const inReach = this.inReachOf(changed);
    const tally = new Tally(2 * inReach.length);
    const notNearer = this.where(inReach, gained, (index, squared) => {
      const before = this.squaredMm2[index];
      if (squared < before) this.replace(index, squared, tally);
      return squared > before;
    });
    const stale = this.where(notNearer, lost, (index, squared) => squared <= this.squaredMm2[index]);
    this.visit(stale, edge, (index, squared) => this.replace(index, squared, tally));
    return (this.distances = this.distances.changedBy(tally.distances()));
  }

  /** Gives each of some voxels, by their rising places in `squaredMm2`, its squared distance to a target. */
  private visit(indices: readonly number[], target: Mask, use: (index: number, squaredMm2: number) => void): void {
    if (indices.length === 0) return;
    const [[nx, ny], [xs, ys, zs]] = [this.from.size, coordinatesOf(this.from)];
    const voxels = new MaskBuilder(this.from.size, indices.length);
    for (let i = 0; i < indices.length; i++) {
      const offset = xs[indices[i]] + nx * (ys[indices[i]] + ny * zs[indices[i]]);
      voxels.add(offset, offset + 1);
    }
    let next = 0;
    new DistanceField(target, this.spacingMm).measure(voxels.finish(), (squared) => {
      for (let i = 0; i < squared.length; i++) use(indices[next++], squared[i]);
    });
  }

  /** The same, and gives the voxels for which `holds` does. */
  private where(
    indices: readonly number[],
    target: Mask,
    holds: (index: number, squaredMm2: number) => boolean,
  ): number[] {
    const found: number[] = [];
    this.visit(indices, target, (index, squared) => holds(index, squared) && found.push(index));
    return found;
  }

  /** The places of the voxels that are no farther from a box than from the mask's boundary. */
  private inReachOf(box: Box): number[] {
    const { squaredMm2, farthestMm2 } = this;
    const [xs, ys, zs] = coordinatesOf(this.from);
    const [[x0, y0, z0], [x1, y1, z1], [sx, sy, sz]] = [box.start, lastVoxel(box), this.spacingMm];
    const found: number[] = [];
    for (let first = 0; first < squaredMm2.length; first += BLOCK) {
      const last = Math.min(first + BLOCK, squaredMm2.length) - 1;
      const acrossRows = zs[first] === zs[last] ? gapMm2(ys[first], ys[last], y0, y1, sy) : 0;
      if (acrossRows + gapMm2(zs[first], zs[last], z0, z1, sz) > farthestMm2[first / BLOCK] + SLACK_MM2) continue;
      for (let i = first; i <= last; i++) {
        const toBox =
          gapMm2(xs[i], xs[i], x0, x1, sx) + gapMm2(ys[i], ys[i], y0, y1, sy) + gapMm2(zs[i], zs[i], z0, z1, sz);
        if (toBox <= squaredMm2[i] + SLACK_MM2) found.push(i);
      }
    }
    return found;
  }

  private replace(index: number, squaredMm2: number, tally: Tally): void {
    tally.add(this.squaredMm2[index], -1);
    tally.add(squaredMm2, 1);
    this.set(index, squaredMm2);
  }

  private set(index: number, squaredMm2: number): void {
    const block = (index / BLOCK) | 0;
    this.squaredMm2[index] = squaredMm2;
    this.farthestMm2[block] = Math.max(this.farthestMm2[block], squaredMm2);
  }
}

/** The squared distance between two ranges of indices along an axis. */
function gapMm2(first: number, last: number, otherFirst: number, otherLast: number, spacingMm: number): number {
  const mm = Math.max(otherFirst - last, first - otherLast, 0) * spacingMm;
  return mm * mm;
}

/** The x, y and z of each voxel in turn. The trials of one case share them. */
const coordinatesOf = memoized((mask: Mask): Int32Array[] => {
  const [xs, ys, zs] = AXES.map(() => new Int32Array(voxelCount(mask)));
  let index = 0;
  forEachVoxel(mask, (x, y, z) => {
    xs[index] = x;
    ys[index] = y;
    zs[index++] = z;
  });
  return [xs, ys, zs];
});
