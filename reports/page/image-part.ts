// A part of an image, made small enough for a page, and the contrast at which to show it.
import { quantile, quantileByRank } from '../../src/base/summary-statistics.js';
import type { Box } from '../../src/volume/box.js';
import { offsetOf, perAxis, voxelsIn, type Grid, type GridSize } from '../../src/volume/grid.js';
import type { Image } from '../../src/volume/image.js';
import type { Mask } from '../../src/volume/mask.js';

/** The intensities that run from black to white: their width, and their middle. */
export interface Contrast {
  readonly window: number;
  readonly level: number;
}

/** The intensities within a box, made small for a page. */
export interface ImagePart {
  readonly box: Box;
  /** Every this-many-th voxel along each axis is kept. */
  readonly stride: GridSize;
  /** How many are kept along each axis. */
  readonly size: GridSize;
  /** An intensity is `lowest + step * code`. */
  readonly codes: Uint16Array;
  readonly lowest: number;
  readonly step: number;
  readonly contrast: Contrast;
}

const MOST_CODES = 1024;
export const MOST_IMAGE_VOXELS = 2 ** 22;
const SAMPLES = 20_000;
const OUTSIDE_VOXELS = 3;

/** The strides that bring a box within `mostVoxels`, thinning the finest axis first. */
export function strideWithin(box: Box, { spacingMm }: Grid, mostVoxels: number): GridSize {
  const stride = perAxis(() => 1);
  while (voxelsIn(perAxis((axis) => Math.ceil(box.size[axis] / stride[axis]))) > mostVoxels) {
    const gapsMm = perAxis((axis) => (stride[axis] < box.size[axis] ? stride[axis] * spacingMm[axis] : Infinity));
    stride[gapsMm.indexOf(Math.min(...gapsMm))]++;
  }
  return stride;
}

function thinned(image: Image, { start }: Box, stride: GridSize, size: GridSize): Float32Array {
  const values = new Float32Array(voxelsIn(size));
  for (let z = 0, out = 0; z < size[2]; z++) {
    for (let y = 0; y < size[1]; y++) {
      const row = offsetOf([start[0], start[1] + y * stride[1], start[2] + z * stride[2]], image.size);
      for (let x = 0; x < size[0]; x++) values[out++] = image.data[row + x * stride[0]];
    }
  }
  return values;
}

/** A contrast that spans all but the extreme hundredths, and stops short of white so that outlines stand out. */
function contrastOf(values: Float32Array): Contrast | null {
  const gap = Math.ceil(values.length / SAMPLES);
  const sample = Float32Array.from({ length: Math.floor(values.length / gap) }, (_, index) => values[index * gap]);
  const sorted = sample.filter(Number.isFinite).sort();
  const [low, high] = [0.01, 0.99].map((share) => quantileByRank(sorted.length, share, (rank) => sorted[rank]));
  const window = 1.35 * (high - low);
  return window > 0 ? { window, level: low + window / 2 } : null;
}

/** A contrast for telling an object from what lies around it, which starts no lower than `whole`. */
export function contrastAround({ data }: Image, { runs }: Mask, whole: Contrast): Contrast {
  const [inside, outside]: number[][] = [[], []];
  for (let i = 0; i < runs.length; i += 2 * Math.ceil(runs.length / SAMPLES)) {
    inside.push(data[runs[i]], data[(runs[i] + runs[i + 1]) >> 1]);
    outside.push(data[runs[i] - OUTSIDE_VOXELS], data[runs[i + 1] - 1 + OUTSIDE_VOXELS]);
  }
  const [own, around] = [inside, outside].map((values) => values.filter(Number.isFinite));
  const low = Math.min(quantile(own, 0.05), quantile(around, 0.2));
  const span = Math.max(quantile(own, 0.98), quantile(around, 0.8)) - low;
  const [black, white] = [Math.min(low, Math.max(low - 0.7 * span, whole.level - whole.window / 2)), low + 1.7 * span];
  return span > 0 ? { window: white - black, level: (black + white) / 2 } : whole;
}

/** Cuts a box out of an image, with at most 1,024 grey levels and `mostVoxels` voxels. */
export function imagePart(image: Image, grid: Grid, box: Box, mostVoxels = MOST_IMAGE_VOXELS): ImagePart {
  const stride = strideWithin(box, grid, mostVoxels);
  const size = perAxis((axis) => Math.ceil(box.size[axis] / stride[axis]));
  const values = thinned(image, box, stride, size);
  let [lowest, highest, whole] = [Infinity, -Infinity, true];
  for (let i = 0; i < values.length; i++) {
    if (!Number.isFinite(values[i])) continue;
    lowest = Math.min(lowest, values[i]);
    highest = Math.max(highest, values[i]);
    whole &&= Number.isInteger(values[i]);
  }
  if (!(highest > lowest)) [lowest, highest] = Number.isFinite(lowest) ? [lowest, lowest + 1] : [0, 1];
  const contrast = contrastOf(values) ?? { window: highest - lowest, level: (lowest + highest) / 2 };
  // A few extreme voxels, such as metal or padding, must not use up the grey levels.
  lowest = Math.max(lowest, Math.floor(contrast.level - 4 * contrast.window));
  highest = Math.min(highest, contrast.level + 4 * contrast.window);
  const finest = (highest - lowest) / (MOST_CODES - 1);
  const step = whole ? Math.ceil(finest) : finest;
  const codes = new Uint16Array(values.length);
  for (let i = 0; i < codes.length; i++) codes[i] = Math.max(Math.min(values[i], highest) - lowest, 0) / step + 0.5;
  return { box, stride, size, codes, lowest, step, contrast };
}
