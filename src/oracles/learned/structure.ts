// Measures of the worst part of a difference. A missed nodule hardly moves the overlap of a whole lung, but these see it.
import { memoized } from '../../base/collections.js';
import { largest, sum } from '../../base/summary-statistics.js';
import { components } from '../../kernels/components.js';
import { ALL_MEASURES, higherIsBetter } from '../../measures/keys.js';
import { countObjects } from '../../measures/objects.js';
import { voxelVolumeMm3, type Grid } from '../../volume/grid.js';
import { maskOfLabel, unionOfAll, type LabelMasks } from '../../volume/label-masks.js';
import { subtract, union } from '../../volume/mask-algebra.js';
import { voxelCount, type Mask } from '../../volume/mask.js';
import { isStructureKey, type StructureKey } from './settings.js';

/** Two objects match from this Jaccard index on, as in `measure --objects`. */
const LEAST_MATCH = 0.1;

interface LabelDifference {
  readonly wrong: Mask;
  readonly dice: number;
  readonly missed: number;
  readonly spurious: number;
  /** The voxels of each 6-connected error, and of both masks together. */
  readonly errorVoxels: readonly number[];
  readonly unionVoxels: number;
}

function differenceOf(mask: Mask, earlier: Mask): LabelDifference {
  const [excess, lack] = [subtract(mask, earlier), subtract(earlier, mask)];
  const bothVoxels = voxelCount(mask) + voxelCount(earlier);
  const errorVoxels = [excess, lack].flatMap((wrong) => components(wrong).map(({ voxels }) => voxels));
  return {
    ...countObjects(mask, earlier, LEAST_MATCH),
    wrong: union(excess, lack),
    dice: bothVoxels > 0 ? 1 - sum(errorVoxels) / bothVoxels : 1,
    errorVoxels,
    unionVoxels: voxelCount(earlier) + voxelCount(excess),
  };
}

/** A step of a simulation changes few labels, and the others keep their masks. */
const differenceFrom = memoized((earlier: Mask) => memoized((mask: Mask) => differenceOf(mask, earlier)));

function axialSlicesOf({ runs, size: [nx, ny] }: Mask): number {
  const slices = new Set<number>();
  for (let i = 0; i < runs.length; i += 2) slices.add(Math.floor(runs[i] / (nx * ny)));
  return slices.size;
}

/** Both label maps have the same labels. Every measure has a value, also for empty masks. O(runs × log labels). */
export function measureStructure(masks: LabelMasks, earlier: LabelMasks, grid: Grid): Record<StructureKey, number> {
  const labels = Array.from(masks, ([label, mask]) => differenceFrom(maskOfLabel(earlier, label))(mask));
  const wrong = unionOfAll(
    labels.map((label) => label.wrong),
    grid.size,
  );
  const voxelMm3 = voxelVolumeMm3(grid.spacingMm);
  const largestError = ({ errorVoxels }: LabelDifference): number => Math.max(largest(errorVoxels), 0);
  return {
    worst_label_dice: -largest(labels.map(({ dice }) => -dice)),
    missed_objects: sum(labels.map(({ missed }) => missed)),
    invented_objects: sum(labels.map(({ spurious }) => spurious)),
    largest_error_mm3: voxelMm3 * largest(labels.map(largestError)),
    largest_error_share: largest(labels.map((label) => label.unionVoxels && largestError(label) / label.unionVoxels)),
    changed_mm3: voxelMm3 * voxelCount(wrong),
    errors: sum(labels.map(({ errorVoxels }) => errorVoxels.length)),
    error_slices: axialSlicesOf(wrong),
  };
}

/** 1 where a measure rises as two masks agree more, −1 where it falls, and 0 for a name that is no measure. */
export function directionOf(attribute: string): number {
  if (isStructureKey(attribute)) return attribute === 'worst_label_dice' ? 1 : -1;
  const key = ALL_MEASURES.find((each) => each === attribute);
  return key === undefined ? 0 : higherIsBetter(key) ? 1 : -1;
}
