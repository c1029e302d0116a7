import { lazy, memoized } from '../base/collections.js';
import { squaredDistanceTransform } from '../kernels/distance-transform.js';
import { largestDistanceMm, NearestVoxel } from '../kernels/nearest.js';
import type { Situation } from '../measures/assess.js';
import type { MaskError } from '../measures/errors.js';
import { growBox, wholeBox, type Box } from '../volume/box.js';
import { toDense } from '../volume/dense.js';
import { perAxis, type SpacingMm } from '../volume/grid.js';
import { boundingBox, forEachVoxel, isEmpty, type Mask } from '../volume/mask.js';

/** The mask from which an error's depth is measured: the segmentation for a missing part, else the reference. */
export const otherMask = (intent: MaskError['intent'], { mask, reference }: Situation): Mask =>
  intent === 'add' ? mask : reference;

/** The largest depth in mm within a part of an error. A depth below `floorMm` may be given as `floorMm`. */
export type DepthGauge = (part: Mask, wholeError: () => Mask, floorMm?: number) => number;

/** Depth is the distance to the other mask or, where that is empty, to the outside of the error. */
export function depthGauge(other: Mask, spacingMm: SpacingMm): DepthGauge {
  const toOther = lazy(() => new NearestVoxel(other, spacingMm));
  if (!isEmpty(other)) return (part, _, floorMm) => largestDistanceMm(part, toOther(), floorMm);
  const fieldOf = memoized((error: Mask) => squaredToOutside(error, spacingMm));
  return (part, wholeError) => {
    const { box, squared } = fieldOf(wholeError());
    const [[x0, y0, z0], [width, height]] = [box.start, box.size];
    let largest = 0;
    forEachVoxel(part, (x, y, z) => {
      largest = Math.max(largest, squared[x - x0 + width * (y - y0 + height * (z - z0))]);
    });
    return Math.sqrt(largest);
  };
}

/** Each voxel's squared distance in mm² to the outside of a mask, in a box around it. Off the grid is outside. */
function squaredToOutside(mask: Mask, spacingMm: SpacingMm): { box: Box; squared: Float64Array } {
  const margin = perAxis((axis) => (mask.size[axis] > 1 || mask.size.every((length) => length === 1) ? 1 : 0));
  const box = growBox(boundingBox(mask) ?? wholeBox([1, 1, 1]), margin);
  const outside = toDense(mask, box);
  for (let offset = 0; offset < outside.length; offset++) outside[offset] ^= 1;
  return { box, squared: squaredDistanceTransform(outside, box.size, spacingMm) };
}
