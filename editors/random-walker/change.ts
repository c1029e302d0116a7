import { VIEW_AXES, type Patch, type Voxel } from 'segsim/editor';
import { cutOut, offsetIn } from '../shared/patch.js';
import { interpolator } from './lattice.js';
import type { Region, Task } from './region.js';

/** Rounding must not decide about a voxel that lies midway between two seeds. */
export const LIKELY = 0.5 + 1e-6;

export interface Change {
  readonly patch: Patch;
  readonly voxels: number;
}

/** Changes the voxels that a walker would rather leave for a CHANGE seed, as far as they hang together with the input. */
export function changeOf({ lattice, chances }: Region, { mask, size, hint, interaction }: Task): Change {
  const patch = cutOut(mask, size, lattice.box);
  const { data } = patch;
  const [width, height, depth] = patch.size;
  const wanted = interaction.intent === 'add' ? 1 : 0;
  const chanceAt = interpolator(lattice, chances);
  const across = VIEW_AXES[interaction.view][2];
  const fenced = hint.enclosed ? interaction.slice - patch.start[across] : -1;
  const changed: number[] = [];
  const change = (at: number): void => {
    if (data[at] === wanted) return;
    data[at] = wanted;
    changed.push(at);
  };
  const offer = (x: number, y: number, z: number): void => {
    if (x < 0 || y < 0 || z < 0 || x >= width || y >= height || z >= depth) return;
    const at = x + width * (y + height * z);
    if (data[at] !== wanted && (across === 0 ? x : across === 1 ? y : z) !== fenced && chanceAt(x, y, z) > LIKELY)
      change(at);
  };
  const isLikely = ([x, y, z]: Voxel): boolean =>
    chanceAt(x - patch.start[0], y - patch.start[1], z - patch.start[2]) > LIKELY;
  const first = interaction.kind === 'box' ? (hint.enclosed ?? []).filter(isLikely) : hint.meant;
  for (const voxel of first) change(offsetIn(patch, voxel));
  for (const at of changed) {
    const [x, y, z] = [at % width, Math.floor(at / width) % height, Math.floor(at / (width * height))];
    for (const step of [-1, 1]) {
      offer(x + step, y, z);
      offer(x, y + step, z);
      offer(x, y, z + step);
    }
  }
  return { patch, voxels: changed.length };
}
