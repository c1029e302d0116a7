// A label map as a set of masks.
import type { GridSize } from './grid.js';
import { difference, subtract, union } from './mask-algebra.js';
import { emptyMask, sameMask, type Mask } from './mask.js';

/** A mask for each label's value, empty ones included. No two of them share a voxel. */
export type LabelMasks = ReadonlyMap<number, Mask>;

/** The one label of a trial on a binary mask. */
export const ONLY_LABEL = 1;

export const asOnlyLabel = (mask: Mask): LabelMasks => new Map([[ONLY_LABEL, mask]]);

/** The mask of a label that is known to be there. */
export function maskOfLabel(masks: LabelMasks, label: number): Mask {
  const mask = masks.get(label);
  if (!mask) throw new RangeError(`There is no label ${label}.`);
  return mask;
}

export const mapLabels = <Value, Result>(
  byLabel: ReadonlyMap<number, Value>,
  change: (value: Value, label: number) => Result,
): Map<number, Result> => new Map([...byLabel].map(([label, value]) => [label, change(value, label)]));

/** Every voxel that is in one of the masks. O(runs × log masks). */
export function unionOfAll(masks: readonly Mask[], size: GridSize): Mask {
  if (masks.length <= 1) return masks.at(0) ?? emptyMask(size);
  const half = masks.length >> 1;
  return union(unionOfAll(masks.slice(0, half), size), unionOfAll(masks.slice(half), size));
}

/** Every voxel that has a label. */
export const anyLabel = (masks: LabelMasks): Mask => unionOfAll([...masks.values()], [...masks.values()][0].size);

export const sameLabelMasks = (a: LabelMasks, b: LabelMasks): boolean =>
  [...a].every(([label, mask]) => mask === b.get(label) || sameMask(mask, maskOfLabel(b, label)));

/** The voxels whose label is not the same in both. */
export const differingVoxels = (a: LabelMasks, b: LabelMasks): Mask =>
  anyLabel(mapLabels(a, (mask, label) => difference(mask, maskOfLabel(b, label))));

/** One label gets a new mask, which takes its voxels from whichever label had them. Masks that stay are not copied. */
export function withLabel(masks: LabelMasks, label: number, mask: Mask): LabelMasks {
  if (masks.size === 1) return new Map([[label, mask]]);
  const added = subtract(mask, maskOfLabel(masks, label));
  return mapLabels(masks, (before, other) => {
    const after = other === label ? mask : subtract(before, added);
    return sameMask(before, after) ? before : after;
  });
}
