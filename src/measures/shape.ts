// The measures that look at whole masks rather than at their boundaries.
import { createRequire } from 'node:module';
import { boundary } from '../kernels/boundary.js';
import { components } from '../kernels/components.js';
import { DistanceField } from '../kernels/distance-field.js';
import { squaredDistanceTransform } from '../kernels/distance-transform.js';
import { boxMask, toDense } from '../volume/dense.js';
import { AXES, voxelAt, voxelsIn, type SpacingMm } from '../volume/grid.js';
import { boundingBox, forEachVoxel, voxelCount, type Mask } from '../volume/mask.js';

/** The mean distance from a mask's voxels to its boundary, which is always the voxel's own component's. */
export function meanDepthMm(mask: Mask, spacingMm: SpacingMm): number {
  let totalMm = 0;
  for (const part of components(mask)) {
    const box = part.voxels > part.boundaryVoxels && boundingBox(part);
    if (!box) continue;
    const inside = toDense(part, box);
    const squared = squaredDistanceTransform(toDense(boundary(part), box), box.size, spacingMm);
    for (let offset = 0; offset < inside.length; offset++) if (inside[offset]) totalMm += Math.sqrt(squared[offset]);
  }
  return totalMm / voxelCount(mask);
}

/** The largest eigenvalue of the covariance of a non-empty mask's voxel centres. */
export function principalVarianceMm2(mask: Mask, spacingMm: SpacingMm): number {
  const [x0, y0, z0] = voxelAt(mask.runs[0], mask.size);
  const [point, sums, products] = [new Float64Array(3), new Float64Array(3), new Float64Array(9)];
  forEachVoxel(mask, (x, y, z) => {
    point[0] = x - x0;
    point[1] = y - y0;
    point[2] = z - z0;
    for (let i = 0; i < 3; i++) {
      sums[i] += point[i];
      for (let j = 0; j < 3; j++) products[3 * i + j] += point[i] * point[j];
    }
  });
  const count = voxelCount(mask);
  const covariance = AXES.map((i) =>
    AXES.map((j) => (spacingMm[i] * spacingMm[j] * (products[3 * i + j] - (sums[i] * sums[j]) / count)) / count),
  );
  // Loaded here, since no other measure needs it and `measure` should start quickly.
  const { EigenvalueDecomposition } = createRequire(import.meta.url)('ml-matrix') as typeof import('ml-matrix');
  return Math.max(...new EigenvalueDecomposition(covariance, { assumeSymmetric: true }).realEigenvalues);
}

/** The grid is measured in slabs of about this many voxels. */
const SLAB_VOXELS = 2 ** 20;

/** The root mean square difference between the distances to two non-empty masks, over the whole grid. */
export function baddeleyMm(a: Mask, b: Mask, spacingMm: SpacingMm): number {
  const [nx, ny, nz] = a.size;
  const [toA, toB] = [a, b].map((mask) => new DistanceField(mask, spacingMm));
  const depth = Math.min(Math.ceil(SLAB_VOXELS / (nx * ny)), nz);
  const toAMm = new Float64Array(nx * ny * depth);
  let total = 0;
  for (let z = 0; z < nz; z += depth) {
    const slab = boxMask({ start: [0, 0, z], size: [nx, ny, depth] }, a.size);
    let [written, read] = [0, 0];
    toA.measure(slab, (squared) => {
      for (let i = 0; i < squared.length; i++) toAMm[written++] = Math.sqrt(squared[i]);
    });
    toB.measure(slab, (squared) => {
      for (let i = 0; i < squared.length; i++) total += (toAMm[read++] - Math.sqrt(squared[i])) ** 2;
    });
  }
  return Math.sqrt(total / voxelsIn(a.size));
}
