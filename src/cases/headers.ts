// Headers that do not say where a mask really lies.
import { InputError, type Warn } from '../base/input-error.js';
import { describeGrid } from '../formats/geometry.js';
import { foregroundOf, type LabelMap } from '../formats/label-map.js';
import type { Notes } from '../formats/notes.js';
import { voxelsIn, type Grid } from '../volume/grid.js';
import { MAX_DRIFT_VOXELS, placementOn } from '../volume/lattice.js';
import { intersect } from '../volume/mask-algebra.js';
import { emptyMask, isEmpty, voxelCount } from '../volume/mask.js';
import { moveMask } from '../volume/move.js';

interface Placed {
  readonly file: string;
  readonly grid: Grid;
  readonly notes?: Notes;
}

/** Slicer saves a segmentation in which nothing is drawn as one voxel, which lies nowhere. */
export const isPlaceholder = (map: LabelMap): boolean => voxelsIn(map.grid.size) === 1 && isEmpty(foregroundOf(map));

export const emptyOn = (map: LabelMap, grid: Grid): LabelMap => ({
  ...map,
  grid,
  segments: map.segments.map((segment) => ({ ...segment, mask: emptyMask(grid.size) })),
});

/** What a program writes when it is given an array and no geometry: origin 0, and the patient's own axes. */
export const looksUnplaced = ({ originMm, direction }: Grid): boolean =>
  originMm.every((mm) => mm === 0) && direction.every((value, i) => Math.abs(value) === Number(i % 4 === 0));

const sameSize = (a: Grid, b: Grid): boolean => a.size.join() === b.size.join();

/** The same array with the geometry of another file. */
export function withGridOf(map: LabelMap, other: Placed): LabelMap {
  if (sameSize(map.grid, other.grid)) return { ...map, grid: other.grid };
  const problem = `its ${map.grid.size.join(' × ')} voxels cannot take the place of the ${other.grid.size.join(' × ')} of ${other.file}`;
  throw new InputError({
    file: map.file,
    problem,
    remedy: 'Leave out --assume geometry, or save it in the same shape.',
  });
}

/** Whether two arrays of one size lie elsewhere by their headers, and not just in another order of the same voxels. */
function lieDifferently(map: LabelMap, other: Placed | LabelMap): boolean {
  const { order, signs, start, driftVoxels } = placementOn(map.grid, other.grid);
  const { size } = other.grid;
  const fills = (axis: number): boolean =>
    size[order[axis]] === size[axis] && start[axis] === (signs[axis] > 0 ? 0 : size[axis] - 1);
  if (driftVoxels > MAX_DRIFT_VOXELS || ![0, 1, 2].every(fills)) return true;
  if (!('segments' in other) || order.every((axis, i) => axis === i && signs[i] > 0)) return false;
  const [own, others] = [foregroundOf(map), foregroundOf(other)];
  return voxelCount(intersect(own, others)) > voxelCount(intersect(moveMask(own, map.grid, other.grid), others));
}

/** `role` says what `other` is to the mask. */
export function warnOfLostHeader(
  map: LabelMap,
  other: Placed | LabelMap,
  role: 'reference' | 'image',
  warn: Warn,
): void {
  const lost = [map, other].find(({ grid }) => looksUnplaced(grid));
  if (!lost || !sameSize(map.grid, other.grid) || !lieDifferently(map, other)) return;
  const both = [map, other].map(({ file, grid }) => `\n  ${file}: ${describeGrid(grid)}`).join('');
  warn(
    `${lost.file}: its origin is 0, as if it was saved without its header. It has as many voxels as ` +
      `${(lost === map ? other : map).file}, but lies elsewhere. To match the two voxel by voxel, give --assume geometry=${role}.${both}`,
  );
}

/** DICOM's coordinates can be compared only within one frame of reference. */
export function warnOfOtherFrames(files: readonly Omit<Placed, 'grid'>[], warn: Warn): void {
  const [first, ...others] = files.filter(({ notes }) => notes?.framesOfReference.size);
  for (const { file, notes } of others) {
    if ([...(notes?.framesOfReference ?? [])].every((uid) => first.notes?.framesOfReference.has(uid))) continue;
    const problem = `its frame of reference (FrameOfReferenceUID) is not that of ${first.file}`;
    warn(`${file}: ${problem}, so it may belong to another scan. Check that they belong together.`);
  }
}
