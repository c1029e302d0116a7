/** Parabolas that tie within this many voxels are all tried, so that the least wins to the last bit, as in a search. */
const TIE = 1e-7;

/**
 * The lower envelope of the parabolas along one line of voxels (Felzenszwalb and Huttenlocher, 2012). A parabola's
 * value at a voxel is its height plus the squared distance in mm² to its apex. O(1) a parabola or voxel; no allocation.
 */
export class Envelope {
  private readonly apex: Int32Array;
  private readonly height: Float64Array;
  /** The place from which each parabola is the lowest. */
  private readonly from: Float64Array;
  private top = -1;

  constructor(
    mostParabolas: number,
    private readonly spacingMm: number,
  ) {
    this.apex = new Int32Array(mostParabolas);
    this.height = new Float64Array(mostParabolas);
    this.from = new Float64Array(mostParabolas + 1);
  }

  /** Takes the parabolas from index `first` up to `end`, whose apexes rise and whose heights are finite. */
  set(apexes: Int32Array, heights: Float64Array, first: number, end: number): void {
    const { apex, height, from } = this;
    const weight = this.spacingMm * this.spacingMm;
    let top = -1;
    for (let i = first; i < end; i++) {
      const at = apexes[i];
      const value = heights[i];
      let crossing = -Infinity;
      for (; top >= 0; top--) {
        crossing = ((value - height[top]) / (weight * (at - apex[top])) + at + apex[top]) / 2;
        if (crossing > from[top] - TIE) break;
      }
      apex[++top] = at;
      height[top] = value;
      from[top] = crossing;
    }
    from[top + 1] = Infinity;
    this.top = top;
  }

  /** Writes its values at the voxels from `first` up to `end`, starting at `out[at]`. Without a parabola, nothing. */
  write(first: number, end: number, out: Float64Array, at: number, stride: number): void {
    const { apex, height, from, spacingMm } = this;
    if (this.top < 0) return;
    for (let i = first, k = 0; i < end; i++, at += stride) {
      while (from[k + 1] < i - TIE) k++;
      const toApexMm = (i - apex[k]) * spacingMm;
      let least = toApexMm * toApexMm + height[k];
      for (let tied = k + 1; from[tied] < i + TIE; tied++) {
        const stepMm = (i - apex[tied]) * spacingMm;
        const value = stepMm * stepMm + height[tied];
        if (value < least) least = value;
      }
      out[at] = least;
    }
  }
}
