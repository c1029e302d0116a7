// A scan with many lesions as a case for each of them.
import { InputError } from '../base/input-error.js';
import { cornerComponents } from '../kernels/corner-components.js';
import { mapLabels } from '../volume/label-masks.js';
import { intersect, subtract, union } from '../volume/mask-algebra.js';
import { emptyMask, voxelCount, type Mask } from '../volume/mask.js';
import type { Case } from './case.js';

/** A reference with more parts than this is noise, or no mask at all. */
const MAX_OBJECTS = 1000;

/** The 26-connected parts of a reference, largest first. Of equal ones, that with the first voxel comes first. */
export function objectsOf({ name, reference }: Pick<Case, 'name' | 'reference'>): Mask[] {
  const parts = cornerComponents(reference).map((part) => ({ part, voxels: voxelCount(part) }));
  if (parts.length <= MAX_OBJECTS) return parts.sort((a, b) => b.voxels - a.voxels).map(({ part }) => part);
  const problem = `the reference of case "${name}" has ${parts.length} parts, and at most ${MAX_OBJECTS} become cases`;
  throw new InputError({ problem, remedy: 'Remove its specks, or leave out "objects".' });
}

/** The case of one part, counted from 1. The voxels of the other parts are ignored. */
export function caseOfObject(whole: Case, object: number): Case {
  const { reference, labels, grid, ignored = emptyMask(grid.size) } = whole;
  const part = objectsOf(whole).at(object - 1);
  if (!part) {
    const problem = `the reference of case "${whole.name}" has fewer than ${object} parts`;
    throw new InputError({ problem, remedy: 'Check "object", or restore the files.' });
  }
  return {
    ...whole,
    reference: part,
    ignored: union(ignored, subtract(reference, part)),
    ...(labels && { labels: { ...labels, reference: mapLabels(labels.reference, (mask) => intersect(mask, part)) } }),
  };
}
