import { memoized } from '../base/collections.js';
import { boundary } from '../kernels/boundary.js';
import { DistanceField } from '../kernels/distance-field.js';
import { largestDistanceMm } from '../kernels/nearest.js';
import type { SpacingMm } from '../volume/grid.js';
import type { Mask } from '../volume/mask.js';

/** A reference's boundary, and distances to it. */
export class ReferenceSurface {
  readonly edge: Mask;
  readonly field: DistanceField;

  constructor(reference: Mask, spacingMm: SpacingMm) {
    this.edge = boundary(reference);
    this.field = new DistanceField(this.edge, spacingMm);
  }

  /** The largest distance in mm from a voxel of `from` to the boundary, or `floorMm` where that is more. */
  largestDistanceMm(from: Mask, floorMm = 0): number {
    return largestDistanceMm(from, this.field.nearest, floorMm);
  }
}

const surfacesOf = memoized<Mask, Map<string, ReferenceSurface>>(() => new Map());

/** The trials of one case share its surface. */
export function referenceSurface(reference: Mask, spacingMm: SpacingMm): ReferenceSurface {
  const surfaces = surfacesOf(reference);
  const surface = surfaces.get(String(spacingMm)) ?? new ReferenceSurface(reference, spacingMm);
  surfaces.set(String(spacingMm), surface);
  return surface;
}
