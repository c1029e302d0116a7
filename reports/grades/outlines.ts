// An output's outline over its reference's.
import { range } from '../../src/base/collections.js';
import { largest } from '../../src/base/summary-statistics.js';
import { components } from '../../src/kernels/components.js';
import { reslice } from '../../src/kernels/reslice.js';
import type { SampledCase } from '../../src/oracles/graphic/grades.js';
import { boxMask } from '../../src/volume/dense.js';
import { difference, intersect, subtract, union } from '../../src/volume/mask-algebra.js';
import { isEmpty, slab, voxelCount, type Mask } from '../../src/volume/mask.js';
import { viewsOf, type View } from '../../src/volume/view.js';
import type { Html } from '../page/html.js';
import { fieldOfView, INK, sceneOf, type Scene } from '../page/scene.js';
import { slicePicture } from '../page/slice-picture.js';

export const outlineScene = ({ grid, fileGrid, reference, outputs }: SampledCase, system: number): Scene =>
  sceneOf({
    grid,
    fileGrid,
    layers: [
      { name: 'reference', mask: reference.mask, colour: INK.reference, style: 'wide' },
      { name: 'output', mask: outputs[system].mask, colour: INK.mask, style: 'outline' },
    ],
  });

/** The mask's voxels in each slice of a view. */
function areasOf(mask: Mask, view: View): number[] {
  const slices = reslice(mask, view);
  return range(slices.size[2]).map((slice) => voxelCount(slab(slices, slice, slice)));
}

/** The objects that only one of two masks has any of, largest first. */
export function loneObjects(a: Mask, b: Mask): Mask[] {
  const shared = intersect(a, b);
  return components(union(a, b))
    .filter((object) => isEmpty(intersect(object, shared)))
    .sort((p, q) => q.voxels - p.voxels);
}

/** In each view, a slice through the reference: the one in which the output differs most around it. */
function aroundReference(scene: Scene, reference: Mask, output: Mask): Html[] {
  const box = fieldOfView([reference], scene.grid);
  const different = intersect(difference(reference, output), boxMask(box, scene.grid.size));
  return viewsOf(scene.grid.size).map((view) => {
    const [own, wrong] = [reference, different].map((mask) => areasOf(mask, view));
    const mostArea = 1 + largest(own);
    const scores = own.map((area, slice) => (area > 0 ? wrong[slice] + area / mostArea : -1));
    return slicePicture({ ...scene, box }, { view, slice: scores.indexOf(largest(scores)) });
  });
}

/**
 * Close-ups of the reference come first, since a far speck would otherwise decide the slice and the scale. One more
 * picture shows the whole scene, in a slice through the largest extra or missed object, or through what lies far off.
 */
export function outlinePictures(scene: Scene): Html[] {
  const [reference, output] = scene.layers.map(({ mask }) => mask);
  const [view] = viewsOf(scene.grid.size);
  const far = subtract(output, boxMask(fieldOfView([reference], scene.grid), scene.grid.size));
  const areas = areasOf(loneObjects(reference, output).at(0) ?? far, view);
  const wide = largest(areas) > 0 ? [slicePicture(scene, { view, slice: areas.indexOf(largest(areas)) })] : [];
  return isEmpty(reference) ? wide : [...aroundReference(scene, reference, output), ...wide];
}
