// Generated images with one mass in uneven tissue, and three programs that look for it.
import { range } from '../../src/base/collections.js';
import type { Random } from '../../src/base/random.js';
import { components } from '../../src/kernels/components.js';
import { fromDense } from '../../src/volume/dense.js';
import { plainGrid } from '../../src/volume/grid.js';
import { unionOfAll } from '../../src/volume/label-masks.js';
import { emptyMask, type Mask } from '../../src/volume/mask.js';

const SIDE = 256;
const GRID = plainGrid([SIDE, SIDE, 1]);

type Pixels = Float32Array;

const pixelsOf = (valueAt: (x: number, y: number) => number): Pixels =>
  new Float32Array(SIDE * SIDE).map((_, at) => valueAt(at % SIDE, Math.floor(at / SIDE)));

/** The mean over a square around each pixel, as two passes that each also swap the axes. */
function blurred(pixels: Pixels, radius: number): Pixels {
  const pass = (source: Pixels): Pixels =>
    pixelsOf((row, column) => {
      const [first, last] = [Math.max(column - radius, 0), Math.min(column + radius, SIDE - 1)];
      let total = 0;
      for (let at = first; at <= last; at++) total += source[row * SIDE + at];
      return total / (last - first + 1);
    });
  return pass(pass(pixels));
}

const above = (pixels: Pixels, level: number): Mask =>
  fromDense(
    pixels.map((value) => Number(value > level)),
    GRID.size,
  );

export function mammogram(random: Random): { pixels: Pixels; mass: Mask } {
  const [centreX, centreY] = range(2).map(() => random.uniform(40, SIDE - 40));
  const [radius, contrast] = [random.uniform(9, 22), random.uniform(0.6, 1.4)];
  const [lobes, turn] = [random.integer(2, 5), random.uniform(0, 2 * Math.PI)];
  const inMass = pixelsOf((x, y) => {
    const reach = radius * (1 + 0.2 * Math.sin(lobes * Math.atan2(y - centreY, x - centreX) + turn));
    return Number(Math.hypot(x - centreX, y - centreY) < reach);
  });
  const noise = (): Pixels => pixelsOf(() => random.uniform(-1, 1));
  const [mass, tissue, grain] = [blurred(inMass, 2), blurred(blurred(noise(), 6), 6), noise()];
  const thickening = pixelsOf((x) => (0.8 * x) / SIDE);
  const pixels = mass.map((share, at) => contrast * share + 7 * tissue[at] + thickening[at] + 0.3 * grain[at]);
  return { pixels, mass: above(inMass, 0) };
}

const withoutSpecks = (mask: Mask, leastPixels: number): Mask =>
  unionOfAll(
    components(mask).filter(({ voxels }) => voxels >= leastPixels),
    GRID.size,
  );

/** The brightest 4% of the image, which is a threshold after histogram equalisation. */
function brightest(pixels: Pixels): Mask {
  const smooth = blurred(pixels, 2);
  return withoutSpecks(above(smooth, smooth.toSorted()[Math.floor(0.96 * smooth.length)]), 40);
}

/** Whatever stands out from its surroundings, and is as large as a small mass. */
function localContrast(pixels: Pixels): Mask {
  const surroundings = blurred(pixels, 40);
  const excess = blurred(pixels, 2).map((value, at) => value - surroundings[at]);
  return withoutSpecks(above(excess, 0.4), 200);
}

/** The largest region that stands out, which makes use of there being one mass. */
const largestContrast = (pixels: Pixels): Mask =>
  components(localContrast(pixels)).sort((a, b) => b.voxels - a.voxels)[0] ?? emptyMask(GRID.size);

export const DETECTORS = { brightest, contrast: localContrast, largest: largestContrast };
