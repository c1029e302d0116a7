// Three common ways in which a step goes wrong, and which the measures often hide.
import { components } from '../kernels/components.js';
import { growBox, type Box } from '../volume/box.js';
import { boxMask } from '../volume/dense.js';
import { perAxis, type Grid } from '../volume/grid.js';
import { intersect, subtract } from '../volume/mask-algebra.js';
import { boundingBox, isEmpty, rowsThrough, voxelCount, type Mask } from '../volume/mask.js';

/** A false part is stray where nothing else lies within this distance along the axes. */
export const STRAY_MM = 3;

export interface StepQuality {
  /** No voxel that was wrong is now right. */
  readonly isIdle: boolean;
  /** It added a part that lies apart from both the reference and the mask that it was given. */
  readonly isStray: boolean;
  /** A voxel on which the user drew at an earlier step was right, and is now wrong. */
  readonly isForgetful: boolean;
}

export interface MadeStep {
  readonly before: Mask;
  readonly after: Mask;
  readonly reference: Mask;
  /** The voxels of the earlier steps' strokes and marks. */
  readonly drawn: Mask;
}

export function qualityOf({ before, after, reference, drawn }: MadeStep, { size, spacingMm }: Grid): StepQuality {
  const [added, removed] = [subtract(after, before), subtract(before, after)];
  const [wronglyAdded, wronglyRemoved] = [subtract(added, reference), intersect(removed, reference)];
  const room = perAxis((axis) => Math.ceil(STRAY_MM / spacingMm[axis]));
  const isApart = (part: Mask): boolean => {
    const box = growBox(boundingBox(part) as Box, room, size);
    const around = boxMask(box, size);
    return [reference, before].every((mask) => isEmpty(intersect(rowsThrough(mask, box), around)));
  };
  return {
    isIdle: voxelCount(wronglyAdded) === voxelCount(added) && voxelCount(wronglyRemoved) === voxelCount(removed),
    isStray: components(wronglyAdded).some(isApart),
    isForgetful: [wronglyAdded, wronglyRemoved].some((broken) => !isEmpty(intersect(broken, drawn))),
  };
}
