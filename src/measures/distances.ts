import { quantileByRank } from '../base/summary-statistics.js';

/** What the measures of a step need of the distances between two boundaries, neither of which is empty. */
export interface SurfaceFigures {
  /** Of the distances in both directions, as are the next two. */
  readonly largestMm: number;
  readonly meanMm: number;
  /** The share that is within the tolerance. */
  readonly nearShare: number;
  /** The 95th percentile from the segmentation's boundary to the reference's, and the other way. */
  readonly forward95Mm: number;
  readonly backward95Mm: number;
}

export const PERCENTILE = 0.95;

/**
 * A list of distances, as its distinct squares in mm² in rising order and how often each occurs. So its sums are the
 * same in whichever order the distances came.
 */
export class Distances {
  static readonly NONE = new Distances(new Float64Array(0), new Int32Array(0));
  readonly count: number;

  constructor(
    private readonly squaredMm2: Float64Array,
    private readonly times: Int32Array,
  ) {
    let count = 0;
    for (let i = 0; i < times.length; i++) count += times[i];
    this.count = count;
  }

  /** In mm; 0 for an empty list. */
  get largest(): number {
    return Math.sqrt(this.squaredMm2.at(-1) ?? 0);
  }

  countWithin(limitMm: number): number {
    const { squaredMm2, times } = this;
    let count = 0;
    for (let i = 0; i < times.length && Math.sqrt(squaredMm2[i]) <= limitMm; i++) count += times[i];
    return count;
  }

  sumOf(term: (distanceMm: number) => number): number {
    const { squaredMm2, times } = this;
    let total = 0;
    for (let i = 0; i < times.length; i++) total += term(Math.sqrt(squaredMm2[i])) * times[i];
    return total;
  }

  /** 0 for an empty list. */
  meanOf(term: (distanceMm: number) => number): number {
    return this.count > 0 ? this.sumOf(term) / this.count : 0;
  }

  quantile(share: number): number {
    const { squaredMm2, times } = this;
    return quantileByRank(this.count, share, (rank) => {
      let i = 0;
      for (let passed = times[0]; passed <= rank; passed += times[i]) i++;
      return Math.sqrt(squaredMm2[i]);
    });
  }

  /** Both lists as one. A distance that both have keeps two entries, this list's first. */
  pooledWith(other: Distances): Distances {
    const [a, b] = [this.squaredMm2, other.squaredMm2];
    const squaredMm2 = new Float64Array(a.length + b.length);
    const times = new Int32Array(squaredMm2.length);
    for (let i = 0, j = 0, at = 0; at < times.length; at++) {
      const mine = j === b.length || (i < a.length && Math.sqrt(a[i]) <= Math.sqrt(b[j]));
      squaredMm2[at] = mine ? a[i] : b[j];
      times[at] = mine ? this.times[i++] : other.times[j++];
    }
    return new Distances(squaredMm2, times);
  }

  /** The same bits as `pooledWith(other).sumOf(inMm)`, without making that list. */
  pooledTotalMm(other: Distances): number {
    const [a, b] = [this.squaredMm2, other.squaredMm2];
    let total = 0;
    for (let i = 0, j = 0; j <= b.length; j++) {
      const otherMm = j < b.length ? Math.sqrt(b[j]) : Infinity;
      for (let mm; i < a.length && (mm = Math.sqrt(a[i])) <= otherMm; i++) total += mm * this.times[i];
      if (j < b.length) total += otherMm * other.times[j];
    }
    return total;
  }

  /** This list with the counts of `change` added, some of which may be negative. */
  changedBy(change: Distances): Distances {
    const [a, b] = [this.squaredMm2, change.squaredMm2];
    if (b.length === 0) return this;
    const squaredMm2 = new Float64Array(a.length + b.length);
    const times = new Int32Array(squaredMm2.length);
    let length = 0;
    for (let i = 0, j = 0; i < a.length || j < b.length;) {
      const value = j === b.length || (i < a.length && a[i] < b[j]) ? a[i] : b[j];
      let count = 0;
      if (i < a.length && a[i] === value) count += this.times[i++];
      if (j < b.length && b[j] === value) count += change.times[j++];
      if (count === 0) continue;
      squaredMm2[length] = value;
      times[length++] = count;
    }
    return new Distances(squaredMm2.subarray(0, length), times.subarray(0, length));
  }
}

export const inMm = (mm: number): number => mm;

export function surfaceFigures(forward: Distances, backward: Distances, nearMm: number): SurfaceFigures {
  const count = forward.count + backward.count;
  return {
    largestMm: Math.max(forward.largest, backward.largest),
    meanMm: forward.pooledTotalMm(backward) / count,
    nearShare: (forward.countWithin(nearMm) + backward.countWithin(nearMm)) / count,
    forward95Mm: forward.quantile(PERCENTILE),
    backward95Mm: backward.quantile(PERCENTILE),
  };
}
