/** A parabola that misses the envelope by less than this, in squared voxels, stays: rounding may make it the least. */
const TIE = 1e-7;

/**
 * The lower envelope of the parabolas along one line of voxels (Felzenszwalb and Huttenlocher, 2012), found as a convex
 * hull, which needs no division. A parabola's value at a voxel is its height plus the squared distance in mm² to its
 * apex. The least value is exact to the last bit, as in a search. O(1) a parabola or voxel; no allocation.
 */
export class Envelope {
  private readonly apex: Float64Array;
  private readonly height: Float64Array;
  /** Each parabola's value at voxel 0, in squared voxels. The envelope is the lower hull of these over the apexes. */
  private readonly lifted: Float64Array;
  private top = -1;

  constructor(
    mostParabolas: number,
    private readonly spacingMm: number,
  ) {
    this.apex = new Float64Array(mostParabolas + 1);
    this.height = new Float64Array(mostParabolas + 1);
    this.lifted = new Float64Array(mostParabolas);
  }

  /** Takes the first `count` parabolas. Their apexes rise, and their heights are finite. */
  set(apexes: Int32Array, heights: Float64Array, count: number): void {
    const { apex, height, lifted } = this;
    const perMm2 = 1 / (this.spacingMm * this.spacingMm);
    let top = -1;
    for (let i = 0; i < count; i++) {
      const place = apexes[i];
      const value = heights[i];
      const lift = value * perMm2 + place * place;
      for (; top > 0; top--) {
        const left = apex[top - 1];
        const base = lifted[top - 1];
        if ((lifted[top] - base - TIE) * (place - left) <= (lift - base) * (apex[top] - left)) break;
      }
      apex[++top] = place;
      height[top] = value;
      lifted[top] = lift;
    }
    height[top + 1] = Infinity;
    this.top = top;
  }

  /** Writes its values at the first `length` voxels, starting at `out[at]`; without a parabola, nothing. */
  write(length: number, out: Float64Array, at: number, stride: number): void {
    const { apex, height, spacingMm } = this;
    if (this.top < 0) return;
    // The next parabola gains at least twice this at each voxel, so once it is this near, the last is done with.
    const nearMm2 = 0.5 * spacingMm * spacingMm;
    let k = 0;
    let ownApex = apex[k];
    let ownHeight = height[k];
    let nextApex = apex[k + 1];
    let nextHeight = height[k + 1];
    for (let i = 0; i < length; i++, at += stride) {
      let own = square((i - ownApex) * spacingMm) + ownHeight;
      let least = own;
      for (let next; (next = square((i - nextApex) * spacingMm) + nextHeight) <= own + nearMm2; own = next) {
        if (next < least) least = next;
        ownApex = nextApex;
        ownHeight = nextHeight;
        nextApex = apex[++k + 1];
        nextHeight = height[k + 1];
      }
      out[at] = least;
    }
  }
}

const square = (value: number): number => value * value;
