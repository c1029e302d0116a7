// Generated CT-like cases, for the demo, for tests, and for anyone who has no data at hand.
import { seededRandom, type Random } from '../base/random.js';
import { IDENTITY_DIRECTION, perAxis, voxelsIn, type Grid } from '../volume/grid.js';
import type { Image } from '../volume/image.js';
import { anyLabel, withLabel, type LabelMasks } from '../volume/label-masks.js';
import { emptyMask } from '../volume/mask.js';
import type { Case } from './case.js';
import { ANATOMIES, type Anatomy } from './phantom/anatomies.js';
import { maskOfSolids, paint } from './phantom/solids.js';

export const SHAPES = ['lesion', 'vessel', 'organ', 'abdomen'] as const;
export type Shape = (typeof SHAPES)[number];

export interface PhantomOptions {
  /** By default `lesion`. */
  readonly shape?: Shape;
  /** Each seed gives another object of that shape. By default 0. */
  readonly seed?: number;
  /** The same anatomy in voxels twice as long, and so with an eighth as many. */
  readonly small?: boolean;
}

export const hasSeveralLabels = ({ shape }: PhantomOptions): boolean => shape === 'abdomen';

const AIR_HU = -1000;
const NOISE_HU = 11;

/**
 * A case with an image, a reference and a faulty initial mask, on a grid whose axes differ in size and spacing.
 * The abdomen has its organs as `labels`.
 */
export function generateCase(name: string, { shape = 'lesion', seed = 0, small = false }: PhantomOptions = {}): Case {
  const random = seededRandom('phantom', shape, seed);
  const anatomy = ANATOMIES[shape](random);
  const grid = centredGrid(anatomy, small ? 2 : 1);
  const scanned = { name, grid, fileGrid: grid, image: scan(anatomy, grid, random) };
  const [reference, initial] = (['reference', 'initial'] as const).map((role) =>
    anatomy.structures.reduce<LabelMasks>(
      (masks, structure, i) => withLabel(masks, i + 1, maskOfSolids(structure[role], grid)),
      new Map(anatomy.structures.map((_, i) => [i + 1, emptyMask(grid.size)])),
    ),
  );
  const names = new Map(anatomy.structures.map((structure, i) => [i + 1, structure.name]));
  const labels = names.size > 1 && { labels: { names, reference, initial } };
  return { ...scanned, reference: anyLabel(reference), initial: anyLabel(initial), ...labels };
}

function centredGrid(anatomy: Anatomy, coarseness: number): Grid {
  const size = perAxis((axis) => anatomy.size[axis] / coarseness);
  const spacingMm = perAxis((axis) => anatomy.spacingMm[axis] * coarseness);
  const originMm = perAxis((axis) => (-size[axis] / 2) * spacingMm[axis]);
  return { size, spacingMm, originMm, direction: IDENTITY_DIRECTION };
}

/** The tissues with noise that neighbouring pixels share, which gives a CT slice its grain. */
function scan({ tissues }: Anatomy, grid: Grid, random: Random): Image {
  const { size } = grid;
  const clean = new Float32Array(voxelsIn(size)).fill(AIR_HU);
  for (const [solids, hu] of tissues) for (const solid of solids) paint(clean, grid, solid, hu);
  const white = new Float32Array(clean.length + size[0] + 1);
  // Four uniform values of this width add up to a standard deviation of 1.
  for (let at = 0; at < white.length; at++) white[at] = (random.uniform() - 0.5) * Math.sqrt(3);
  const data = new Int16Array(clean.length);
  for (let at = 0; at < data.length; at++) {
    const grain = white[at] + white[at + 1] + white[at + size[0]] + white[at + size[0] + 1];
    data[at] = Math.round(clean[at] + NOISE_HU * grain);
  }
  return { size, data };
}
