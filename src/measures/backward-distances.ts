import { DistanceField } from '../kernels/distance-field.js';
import { NearestVoxel } from '../kernels/nearest.js';
import { lastVoxel, type Box } from '../volume/box.js';
import type { SpacingMm } from '../volume/grid.js';
import { isEmpty, MaskBuilder, voxelCount, type Mask } from '../volume/mask.js';
import { Distances } from './distances.js';
import { Tally } from './tally.js';

const SLACK_MM2 = 1e-6;
/** Past this many rows for each voxel of the reference's boundary, searching the change costs more than it saves. */
const MOST_ROWS_PER_VOXEL = 30;

/** The distance from each voxel of the reference's boundary to a changing mask's boundary, its `edge`. */
export class BackwardDistances {
  private readonly squaredMm2: Float64Array;
  private distances = Distances.NONE;

  constructor(
    private readonly from: Mask,
    private readonly spacingMm: SpacingMm,
  ) {
    this.squaredMm2 = new Float64Array(voxelCount(from));
  }

  afresh(edge: Mask): Distances {
    const tally = new Tally();
    let index = 0;
    new DistanceField(edge, this.spacingMm).measure(this.from, (squared) => {
      this.squaredMm2.set(squared, index);
      index += squared.length;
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
    const { size, runs } = this.from;
    const [toGained, toLost] = [new NearestVoxel(gained, spacingMm), new NearestVoxel(lost, spacingMm)];
    const [stale, indices] = [new MaskBuilder(size), [] as number[]];
    const [[x0, y0, z0], [x1, y1, z1], [sx, sy, sz], [nx, ny]] = [changed.start, lastVoxel(changed), spacingMm, size];
    const mostRows = MOST_ROWS_PER_VOXEL * squaredMm2.length;
    for (let i = 0, index = 0; i < runs.length; i += 2) {
      const row = (runs[i] / nx) | 0;
      const z = (row / ny) | 0;
      const y = row - z * ny;
      const rowToBox = outside(y, y0, y1, sy) + outside(z, z0, z1, sz);
      for (let x = runs[i] - row * nx, end = runs[i + 1] - row * nx; x < end; x++, index++) {
        const before = squaredMm2[index];
        const limit = before + SLACK_MM2;
        if (rowToBox > limit || rowToBox + outside(x, x0, x1, sx) > limit) continue;
        if (toGained.rowsSearched + toLost.rowsSearched < mostRows) {
          const after = toGained.squaredFrom(x, y, z, limit);
          if (after < before) this.replace(index, after, tally);
          if (after <= before || toLost.squaredFrom(x, y, z, limit, before) > before) continue;
        }
        stale.add(row * nx + x, row * nx + x + 1);
        indices.push(index);
      }
    }
    return { stale: stale.finish(), indices };
  }

  private replace(index: number, squaredMm2: number, tally: Tally): void {
    tally.add(this.squaredMm2[index], -1);
    tally.add((this.squaredMm2[index] = squaredMm2), 1);
  }
}

/** The squared distance from an index to a range of indices. */
function outside(index: number, first: number, last: number, spacingMm: number): number {
  const mm = (index < first ? first - index : index > last ? index - last : 0) * spacingMm;
  return mm * mm;
}
