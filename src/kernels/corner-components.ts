import type { Mask } from '../volume/mask.js';
import { labelsOfForest, rootOf, runsByLabel, type RunLabels } from './components.js';

/** The steps along y and z to the rows before a row that touch it. */
const EARLIER_ROWS = [
  [-1, 0],
  [-1, -1],
  [0, -1],
  [1, -1],
] as const;

/** Labels the 26-connected components of a mask. About O(runs). */
export function cornerLabels(mask: Mask): RunLabels {
  const [[nx, ny], runs] = [mask.size, mask.runs];
  const parent = new Int32Array(runs.length / 2);
  for (let run = 0; run < parent.length; run++) parent[run] = run;
  for (const [dy, dz] of EARLIER_ROWS) {
    const shift = nx * (dy + ny * dz);
    for (let i = 0, j = 0; i < runs.length; i += 2) {
      const row = (runs[i] / nx) | 0;
      if ((row % ny) + dy < 0 || (row % ny) + dy >= ny) continue;
      const start = Math.max(runs[i] - 1, row * nx) + shift;
      const end = Math.min(runs[i + 1] + 1, (row + 1) * nx) + shift;
      while (runs[j + 1] <= start) j += 2;
      for (let k = j; runs[k] < end; k += 2) {
        const [a, b] = [rootOf(parent, i >> 1), rootOf(parent, k >> 1)];
        parent[Math.max(a, b)] = Math.min(a, b);
      }
    }
  }
  return labelsOfForest(mask, parent);
}

/** The 26-connected components of a mask, by first voxel. */
export function cornerComponents(mask: Mask): Mask[] {
  const labels = cornerLabels(mask);
  const runsOf = runsByLabel(mask, labels);
  return Array.from({ length: labels.count }, (_, label) => ({ size: mask.size, runs: runsOf(label) }));
}
