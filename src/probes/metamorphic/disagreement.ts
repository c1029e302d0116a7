// How far an editor's answer to a follow-up case is from the one that its answer to the source predicts.
import { interior } from '../../kernels/boundary.js';
import { reslice } from '../../kernels/reslice.js';
import { growBox, wholeBox } from '../../volume/box.js';
import { boxMask } from '../../volume/dense.js';
import { isOnGrid, type Voxel } from '../../volume/grid.js';
import { difference, intersect, subtract, union } from '../../volume/mask-algebra.js';
import { boundingBox, forEachVoxel, isEmpty, voxelCount, type Mask } from '../../volume/mask.js';
import { voxelInSlice, type View } from '../../volume/view.js';
import { nearestVoxel, warpMask, type Warp } from './warp.js';

export interface Expectation {
  /** The mask that the editor is given. */
  readonly before: Mask;
  readonly expected: Mask;
  /** The voxels that resampling took partly from inside and partly from outside the result, or the mask before it. */
  blended(): Mask;
  /** Where a voxel comes from; null if from off the source's grid, where the source has no say. */
  sourceOf(voxel: Voxel): Voxel | null;
}

export interface Disagreement {
  /** Voxels that differ from the expected result by more than resampling explains. */
  readonly wrongVoxels: number;
  /** Voxels that the edit changed, or was expected to. */
  readonly changedVoxels: number;
  /** A wrong voxel in the slice that holds most of them. */
  readonly worst: Voxel | null;
}

/** What follows for a follow-up case from the source's mask before and after the edit. */
export function expectationOf(mask: Mask, result: Mask, warp: Warp | null): Expectation {
  const moved = (each: Mask): ReturnType<typeof warpMask> => (warp ? warpMask(each, warp) : () => each);
  const before = moved(mask);
  const after = result === mask ? before : moved(result);
  return {
    before: before(),
    expected: after(),
    blended: () => union(subtract(before(0.001), before(0.999)), subtract(after(0.001), after(0.999))),
    sourceOf(voxel) {
      const source = warp ? nearestVoxel(warp.toSource(voxel)) : voxel;
      return isOnGrid(source, mask.size) ? source : null;
    },
  };
}

/** Those of some resliced voxels that are not beside a mask's outline within their slice. */
function clearOf(mask: Mask, voxels: Mask, view: View): Mask {
  const inside = reslice(mask, view);
  const around = boxMask(growBox(boundingBox(voxels) ?? wholeBox([1, 1, 1]), [1, 1, 0], inside.size), inside.size);
  return intersect(voxels, union(interior(inside, 'slice'), interior(subtract(around, inside), 'slice')));
}

/** The differing voxels, resliced, but for the blended ones and those where two outlines are just a pixel apart. */
function beyondResampling(differing: Mask, observed: Mask, { expected, blended }: Expectation, view: View): Mask {
  const sharp = reslice(subtract(differing, blended()), view);
  return union(clearOf(expected, sharp, view), clearOf(observed, sharp, view));
}

/** Nothing is excused across the stroke's view, or an edit of one slice could never be wrong. */
export function disagreementWith(observed: Mask, expectation: Expectation, view: View, exact: boolean): Disagreement {
  const { before, expected, sourceOf } = expectation;
  const differing = difference(observed, expected);
  const wrong =
    exact || isEmpty(differing) ? reslice(differing, view) : beyondResampling(differing, observed, expectation, view);
  const perSlice = new Int32Array(wrong.size[2]);
  let [wrongVoxels, most] = [0, 0];
  let worst: Voxel | null = null;
  forEachVoxel(wrong, (u, v, slice) => {
    const voxel = voxelInSlice([u, v], view, slice);
    if (!sourceOf(voxel)) return;
    wrongVoxels++;
    if (++perSlice[slice] > most) [most, worst] = [perSlice[slice], voxel];
  });
  const changedVoxels = voxelCount(union(difference(before, expected), difference(before, observed)));
  return { wrongVoxels, changedVoxels, worst };
}
