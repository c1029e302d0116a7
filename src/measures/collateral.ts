import { voxelVolumeMm3, type Grid } from '../volume/grid.js';
import { maskOfLabel, type LabelMasks } from '../volume/label-masks.js';
import { intersect, subtract } from '../volume/mask-algebra.js';
import { voxelCount } from '../volume/mask.js';

/** The volume of one label that was right before an edit of another label, and is wrong after it. */
export interface Collateral {
  readonly label: number;
  readonly mm3: number;
}

/** What an edit of the label `edited` cost the others. Labels that lost nothing are left out. */
export function collateralOf(
  edit: { readonly edited: number; readonly before: LabelMasks; readonly after: LabelMasks },
  reference: LabelMasks,
  { spacingMm }: Grid,
): Collateral[] {
  return [...edit.before].flatMap(([label, before]) => {
    const after = maskOfLabel(edit.after, label);
    if (label === edit.edited || after === before) return [];
    const voxels = voxelCount(intersect(subtract(before, after), maskOfLabel(reference, label)));
    return voxels > 0 ? { label, mm3: voxels * voxelVolumeMm3(spacingMm) } : [];
  });
}
