// A step's masks as one file that a viewer opens over the user's own scan.
import { sum } from '../base/summary-statistics.js';
import { toLabelArray } from '../formats/label-array.js';
import { writeVolume } from '../formats/write.js';
import type { Grid } from '../volume/grid.js';
import { mapLabels, type LabelMasks } from '../volume/label-masks.js';
import { voxelCount } from '../volume/mask.js';
import { moveMask } from '../volume/move.js';

export const labelledVoxels = (masks: LabelMasks): number => sum([...masks.values()].map(voxelCount));

/** Writes a label map, or 0 and 1 for a binary mask, on `fileGrid`. Gives the number of voxels that lie on it. */
export function writeLabelFile(file: string, masks: LabelMasks, grid: Grid, fileGrid: Grid = grid): number {
  const moved = mapLabels(masks, (mask) => moveMask(mask, grid, fileGrid));
  writeVolume(file, { size: fileGrid.size, data: toLabelArray(moved, fileGrid.size) }, fileGrid);
  return labelledVoxels(moved);
}
