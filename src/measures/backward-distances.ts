import { memoized } from '../base/collections.js';
import { DistanceField } from '../kernels/distance-field.js';
import { NearestVoxel } from '../kernels/nearest.js';
import { lastVoxel, type Box } from '../volume/box.js';
import { AXES, offsetOf, type SpacingMm } from '../volume/grid.js';
import { forEachVoxel, isEmpty, MaskBuilder, voxelCount, type Mask } from '../volume/mask.js';
import { Distances } from './distances.js';
import { Tally } from './tally.js';

const SLACK_MM2 = 1e-6;
/** So many voxels in a row are passed over together where a change is far from all of them. */
const BLOCK = 32;
/** Past this many rows for each voxel of the reference's boundary, searching the change costs more than it saves. */
const MOST_ROWS_PER_VOXEL = 30;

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
    const tally = new Tally();
    let index = 0;
    this.farthestMm2.fill(0);
    new DistanceField(edge, this.spacingMm).measure(this.from, (squared) => {
      for (let i = 0; i < squared.length; i++) this.set(index++, squared[i]);
      tally.addAll(squared);
    });
    return (this.distances = tally.distances());
  }

  /** `edge` has gained and lost some voxels within a box. */
  afterChange(edge: Mask, gained: Mask, lost: Mask, changed: Box): Distances {
    const tally = new Tally();
    const { stale, indices } = this.shortened(gained, lost, changed, tally);
    let next = 0;
    if (!isEmpty(stale)) {
      new DistanceField(edge, this.spacingMm).measure(stale, (squared) => {
        for (let i = 0; i < squared.length; i++) this.replace(indices[next++], squared[i], tally);
      });
    }
    return (this.distances = this.distances.changedBy(tally.distances()));
  }

  /**
   * A distance shrinks only to a gained voxel, and grows only where a lost voxel was the nearest. Renews those that
   * shrink, and returns the voxels whose distances have to be measured again, with their places in `squaredMm2`.
   */
  private shortened(gained: Mask, lost: Mask, changed: Box, tally: Tally): { stale: Mask; indices: number[] } {
    const { squaredMm2, spacingMm } = this;
    const [toGained, toLost] = [new NearestVoxel(gained, spacingMm), new NearestVoxel(lost, spacingMm)];
    const [stale, indices] = [new MaskBuilder(this.from.size), [] as number[]];
    const mostRows = MOST_ROWS_PER_VOXEL * squaredMm2.length;
    this.forEachInReach(changed, (x, y, z, index) => {
      const before = squaredMm2[index];
      if (toGained.rowsSearched + toLost.rowsSearched < mostRows) {
        const after = toGained.squaredFrom(x, y, z, before + SLACK_MM2);
        if (after < before) this.replace(index, after, tally);
        if (after <= before || toLost.squaredFrom(x, y, z, before + SLACK_MM2, before) > before) return;
      }
      const offset = offsetOf([x, y, z], this.from.size);
      stale.add(offset, offset + 1);
      indices.push(index);
    });
    return { stale: stale.finish(), indices };
  }

  /** Visits the voxels that are no farther from a box than from the mask's boundary. */
  private forEachInReach(box: Box, visit: (x: number, y: number, z: number, index: number) => void): void {
    const { squaredMm2, farthestMm2 } = this;
    const [xs, ys, zs] = coordinatesOf(this.from);
    const [[x0, y0, z0], [x1, y1, z1], [sx, sy, sz]] = [box.start, lastVoxel(box), this.spacingMm];
    for (let first = 0; first < squaredMm2.length; first += BLOCK) {
      const last = Math.min(first + BLOCK, squaredMm2.length) - 1;
      const acrossRows = zs[first] === zs[last] ? gapMm2(ys[first], ys[last], y0, y1, sy) : 0;
      if (acrossRows + gapMm2(zs[first], zs[last], z0, z1, sz) > farthestMm2[first / BLOCK] + SLACK_MM2) continue;
      for (let i = first; i <= last; i++) {
        const x = xs[i];
        const y = ys[i];
        const z = zs[i];
        const toBox = gapMm2(x, x, x0, x1, sx) + gapMm2(y, y, y0, y1, sy) + gapMm2(z, z, z0, z1, sz);
        if (toBox <= squaredMm2[i] + SLACK_MM2) visit(x, y, z, i);
      }
    }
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
