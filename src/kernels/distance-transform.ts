import type { Axis, GridSize, SpacingMm } from '../volume/grid.js';
import { Envelope } from './envelope.js';

/**
 * Each voxel's squared distance in mm² to the nearest set voxel (Infinity if none), exactly. One pass per axis takes
 * the lower envelope of parabolas (Felzenszwalb and Huttenlocher, 2012). O(voxels), 8 bytes a voxel.
 */
export function squaredDistanceTransform(data: Uint8Array, size: GridSize, spacingMm: SpacingMm): Float64Array {
  const squared = squaredAlongZ(data, size[0] * size[1], spacingMm[2]);
  for (const axis of [1, 0] as const) transformAlong(axis, squared, size, spacingMm);
  return squared;
}

/** The first pass needs no parabolas: it counts the slices since a set voxel, upwards and then downwards. */
function squaredAlongZ(data: Uint8Array, area: number, spacingMm: number): Float64Array {
  const squared = new Float64Array(data.length);
  for (let offset = 0; offset < data.length; offset++) {
    squared[offset] = data[offset] ? 0 : offset < area ? Infinity : squared[offset - area] + 1;
  }
  const slicesAbove = new Float64Array(area).fill(Infinity);
  for (let first = data.length - area; first >= 0 && area > 0; first -= area) {
    for (let i = 0; i < area; i++) {
      const below = squared[first + i];
      const above = slicesAbove[i] + 1;
      const mm = (slicesAbove[i] = below < above ? below : above) * spacingMm;
      squared[first + i] = mm * mm;
    }
  }
  return squared;
}

/** Replaces each height by the least, over all voxels, of that voxel's height plus its squared distance in mm². */
export function lowerEnvelope(heights: Float64Array, size: GridSize, spacingMm: SpacingMm): void {
  for (const axis of [2, 1, 0] as const) transformAlong(axis, heights, size, spacingMm);
}

function transformAlong(axis: Axis, squared: Float64Array, size: GridSize, spacingMm: SpacingMm): void {
  const length = size[axis];
  if (length === 1) return;
  const stride = [1, size[0], size[0] * size[1]][axis];
  const envelope = new Envelope(length, spacingMm[axis]);
  const [apexes, heights] = [new Int32Array(length), new Float64Array(length)];
  for (let block = 0; block < squared.length; block += stride * length) {
    for (let first = block; first < block + stride; first++) {
      let count = 0;
      for (let i = 0; i < length; i++) {
        heights[count] = squared[first + i * stride];
        if (heights[count] !== Infinity) apexes[count++] = i;
      }
      envelope.set(apexes, heights, count);
      envelope.write(length, squared, first, stride);
    }
  }
}
