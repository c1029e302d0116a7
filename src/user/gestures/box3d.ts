// A box around something in 3D: one stroke of two opposite corners, both included.
import type { Random } from '../../base/random.js';
import type { Intent, Interaction } from '../../editing/contract.js';
import { lastVoxel, type Box } from '../../volume/box.js';
import type { Grid, Voxel } from '../../volume/grid.js';
import { drawnBy, type Hand } from '../hand.js';
import { interactionOf } from './interaction.js';

export interface BoxAim {
  readonly box: Box;
  readonly intent: Intent;
  /** The axial slice in which its sides are drawn; by default its middle one. */
  readonly slice?: number;
}

/** The hand strays within the axial slice. The first and the last slice are chosen by scrolling, and so are exact. */
export function box3d({ box, intent, slice: wanted }: BoxAim, hand: Hand, grid: Grid, random: Random): Interaction {
  const slice = wanted ?? box.start[2] + (box.size[2] >> 1);
  const corners = [box.start, lastVoxel(box)];
  const aim = { kind: 'box', intent, view: 'axial', slice } as const;
  const [a, b] = drawnBy(hand, { strokes: [{ closed: false, voxels: corners }], marks: [] }, aim, grid, random)
    .strokes[0].voxels;
  const voxels = [Math.min, Math.max].map((pick, i): Voxel => [pick(a[0], b[0]), pick(a[1], b[1]), corners[i][2]]);
  return interactionOf({ ...aim, kind: 'box3d' }, { strokes: [{ closed: false, voxels }], marks: [] }, grid);
}
