// check-editor's scan: a body with a lobe, and a second object far away. It is so lopsided that no mix-up of axes goes unseen.
import { lazy } from '../../base/collections.js';
import { seededRandom } from '../../base/random.js';
import { ellipsoid, maskOfSolids, paint, type Solid } from '../../cases/phantom/solids.js';
import { IDENTITY_DIRECTION, pointOf, voxelsIn, type Grid, type Voxel } from '../../volume/grid.js';
import type { Image } from '../../volume/image.js';
import type { Mask } from '../../volume/mask.js';

export const GRID: Grid = {
  size: [72, 60, 48],
  spacingMm: [0.9, 1.1, 1.5],
  originMm: [-20, 35, 110],
  direction: IDENTITY_DIRECTION,
};

function solidAt(centre: Voxel, ...radiiMm: [number, number, number]): Solid {
  const [l, p, s] = pointOf(centre, GRID);
  return ellipsoid([l, p, s], radiiMm);
}

/** The lobe's indices differ, lie off every middle, and fit on every axis: a mix-up lands elsewhere on the grid. */
export const LOBE_CENTRE: Voxel = [17, 38, 8];
export const LOBE = solidAt(LOBE_CENTRE, 6.5, 5.5, 5.5);
const BODY_CENTRE: Voxel = [32, 41, 9];
export const BODY = solidAt(BODY_CENTRE, 11, 10, 9);
/** No edit of the lobe has reason to touch this. */
export const BYSTANDER_CENTRE: Voxel = [38, 27, 40];
export const BYSTANDER = solidAt(BYSTANDER_CENTRE, 7, 6, 6);

export const maskOf = (...solids: Solid[]): Mask => maskOfSolids(solids, GRID);

/** The depth of the body, which no fair edit that adds takes away. */
export const core = lazy(() => maskOf(solidAt(BODY_CENTRE, 5, 5, 4)));

/** A noisy scan in which the solids are bright. */
export function scanOf(solids: readonly Solid[], noiseSeed = 'check-editor'): Image {
  const random = seededRandom(noiseSeed);
  const values = new Float32Array(voxelsIn(GRID.size)).fill(20);
  for (const solid of solids) paint(values, GRID, solid, 160);
  return { size: GRID.size, data: Int16Array.from(values, (value) => Math.round(value + random.uniform(-8, 8))) };
}
