// The distances between a changing mask's boundary and the reference's. The method follows the mask: after a small
// change only the distances near it are looked at again, and after a large one all are measured afresh.
import { collectGarbage } from '../base/collect-garbage.js';
import { boundary } from '../kernels/boundary.js';
import { growBox } from '../volume/box.js';
import type { SpacingMm } from '../volume/grid.js';
import { difference, membership, subtract, union } from '../volume/mask-algebra.js';
import { boundingBox, emptyMask, isEmpty, rowsThrough, voxelCount, type Mask } from '../volume/mask.js';
import { smallChange } from '../volume/step-change.js';
import { BackwardDistances } from './backward-distances.js';
import { Digest } from './digest.js';
import { Distances, surfaceFigures, type SurfaceFigures } from './distances.js';
import { referenceSurface, type ReferenceSurface } from './reference-surface.js';
import { distancesFrom, Tally } from './tally.js';

/** Where the methods part. Tests set other values, to reach every method with small masks. */
export interface Thresholds {
  /** A change is large if it has more runs than this share of the new mask's. */
  readonly largeShare: number;
  /** After a large change, a boundary of more voxels than this, and than twice the reference's, goes into a `Digest`. */
  readonly raggedVoxels: number;
}

const THRESHOLDS: Thresholds = { largeShare: 0.3, raggedVoxels: 2 ** 18 };

/** A digested boundary is no longer needed. That of a mask this large is freed at once. */
const LARGE_MASK_BYTES = 2 ** 23;

export class SurfaceTracker {
  private readonly reference: ReferenceSurface;
  private readonly backward: BackwardDistances;
  private mask: Mask;
  /** The mask's boundary, and the distances from it to the reference's. Null after a digest, which keeps neither. */
  private forward: { readonly edge: Mask; readonly distances: Distances } | null = null;
  private figures: SurfaceFigures | null = null;

  /** A distance up to `nearMm` is within the tolerance. The reference is not empty. */
  constructor(
    reference: Mask,
    spacingMm: SpacingMm,
    private readonly nearMm: number,
    private readonly thresholds = THRESHOLDS,
  ) {
    this.mask = emptyMask(reference.size);
    this.reference = referenceSurface(reference, spacingMm);
    this.backward = new BackwardDistances(this.reference.edge, spacingMm);
  }

  /** The figures of the next mask, which is not empty. */
  follow(mask: Mask): SurfaceFigures {
    const change = this.figures && smallChange(this.mask, mask, this.thresholds.largeShare);
    if (this.figures && change && isEmpty(change)) return this.figures;
    this.figures = change && this.forward ? this.nearChange(mask, change, this.forward) : this.afresh(mask, !change);
    this.mask = mask;
    if (!this.forward && mask.runs.byteLength > LARGE_MASK_BYTES) collectGarbage();
    return this.figures;
  }

  private afresh(mask: Mask, mayDigest: boolean): SurfaceFigures {
    const { field } = this.reference;
    const edge = boundary(mask);
    const voxels = voxelCount(edge);
    const backward = this.backward.afresh(edge);
    if (mayDigest && voxels > Math.max(this.thresholds.raggedVoxels, 2 * backward.count)) {
      const digest = new Digest(voxels, this.nearMm);
      field.measure(edge, (squared) => digest.addAll(squared));
      this.forward = null;
      return digest.figuresWith(backward);
    }
    this.forward = { edge, distances: distancesFrom(edge, field) };
    return surfaceFigures(this.forward.distances, backward, this.nearMm);
  }

  private nearChange(mask: Mask, change: Mask, old: NonNullable<SurfaceTracker['forward']>): SurfaceFigures {
    // The boundary changes only within a voxel of the edit. Cut one voxel farther out, both masks get the same cut faces.
    const around = growBox(boundingBox(change) ?? { start: [0, 0, 0], size: mask.size }, [2, 2, 2], mask.size);
    const [before, after] = [this.mask, mask].map((whole) => boundary(rowsThrough(whole, around)));
    const [gained, lost] = [subtract(after, before), subtract(before, after)];
    const flipped = union(lost, gained);
    const edge = difference(old.edge, flipped);
    this.forward = { edge, distances: old.distances.changedBy(this.forwardChange(flipped, lost)) };
    return surfaceFigures(this.forward.distances, this.backward.afterChange(edge, gained, lost, around), this.nearMm);
  }

  /** The distances from the voxels that have joined the boundary, less those from the ones that are `lost` to it. */
  private forwardChange(flipped: Mask, lost: Mask): Distances {
    const tally = new Tally(voxelCount(flipped));
    const isLost = membership(flipped, lost);
    let index = 0;
    this.reference.field.measure(flipped, (squared) => {
      for (let i = 0; i < squared.length; i++) tally.add(squared[i], isLost[index++] ? -1 : 1);
    });
    return tally.distances();
  }
}
