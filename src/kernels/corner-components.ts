import type { Mask } from '../volume/mask.js';
import { labelsOfForest, runsByLabel, type RunLabels } from './components.js';

/** Labels the 26-connected components of a mask. About O(runs). */
export const cornerLabels = (mask: Mask): RunLabels => labelsOfForest(mask, ({ cornerForest }, at) => cornerForest(at));

/** The 26-connected components of a mask, by first voxel. */
export function cornerComponents(mask: Mask): Mask[] {
  const labels = cornerLabels(mask);
  const runsOf = runsByLabel(mask, labels);
  return Array.from({ length: labels.count }, (_, label) => ({ size: mask.size, runs: runsOf(label) }));
}
