import { quantileByRank } from '../base/summary-statistics.js';
import { inMm, PERCENTILE, type Distances, type SurfaceFigures } from './distances.js';

/** Reorders values so that none before `rank` is less than the one there, and none after it is more. About O(n). */
function selectDescending(values: Float64Array, length: number, rank: number): void {
  for (let low = 0, high = length - 1; low < high;) {
    const pivot = values[(low + high) >> 1];
    let [i, j] = [low, high];
    while (i <= j) {
      while (values[i] > pivot) i++;
      while (values[j] < pivot) j--;
      if (i > j) break;
      const held = values[i];
      values[i++] = values[j];
      values[j--] = held;
    }
    if (j < rank) low = i;
    if (rank < i) high = j;
  }
}

/**
 * The figures of millions of forward distances, in one pass and without sorting them. For the percentile it holds
 * only the largest tenth. Its mean is summed in another order than a list's, and may differ in the last digits.
 */
export class Digest {
  private totalMm = 0;
  private near = 0;
  /** How many of the largest distances reach down to the percentile. */
  private readonly needed: number;
  /** Squared distances that may be among those. One that is not above `floor` is not. */
  private readonly held: Float64Array;
  private length = 0;
  private floor = -1;

  /** `count` distances will be added. */
  constructor(
    private readonly count: number,
    private readonly nearMm: number,
  ) {
    this.needed = count - Math.floor(PERCENTILE * (count - 1));
    this.held = new Float64Array(2 * this.needed);
  }

  addAll(squaredMm2: Float64Array): void {
    const { held, nearMm } = this;
    let { floor, length } = this;
    let totalMm = 0;
    let near = 0;
    for (let i = 0; i < squaredMm2.length; i++) {
      const squared = squaredMm2[i];
      const mm = Math.sqrt(squared);
      totalMm += mm;
      if (mm <= nearMm) near++;
      if (squared <= floor) continue;
      held[length++] = squared;
      if (length < held.length) continue;
      this.length = length;
      this.dropSmall();
      ({ floor, length } = this);
    }
    this.length = length;
    this.totalMm += totalMm;
    this.near += near;
  }

  figuresWith(backward: Distances): SurfaceFigures {
    const { held, count } = this;
    this.dropSmall();
    const mmAt = (rank: number): number => {
      selectDescending(held, this.length, count - 1 - rank);
      return Math.sqrt(held[count - 1 - rank]);
    };
    const pooledCount = count + backward.count;
    return {
      forward95Mm: quantileByRank(count, PERCENTILE, mmAt),
      backward95Mm: backward.quantile(PERCENTILE),
      largestMm: Math.max(mmAt(count - 1), backward.largest),
      meanMm: (this.totalMm + backward.sumOf(inMm)) / pooledCount,
      nearShare: (this.near + backward.countWithin(this.nearMm)) / pooledCount,
    };
  }

  private dropSmall(): void {
    selectDescending(this.held, this.length, this.needed - 1);
    this.length = this.needed;
    this.floor = this.held[this.needed - 1];
  }
}
