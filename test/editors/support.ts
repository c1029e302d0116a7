import { inProcessHost } from '../../src/editing/in-process-host.js';
import { openCase } from '../../src/editing/open-case.js';
import { fromDense, toDense } from '../../src/volume/dense.js';
import { plainGrid, pointOf } from '../../src/volume/grid.js';
import { asOnlyLabel, ONLY_LABEL } from '../../src/volume/label-masks.js';
import { intersect, union } from '../../src/volume/mask-algebra.js';
import { voxelCount } from '../../src/volume/mask.js';
import { VIEW_AXES } from '../../src/volume/view.js';
import { allVoxels } from '../support/shapes.js';

/** A grid of about these lengths in mm, whose middle voxel lies at (0, 0, 0). */
export function centredGrid(lengthsMm, spacingMm) {
  const halves = lengthsMm.map((mm, axis) => Math.floor(mm / 2 / spacingMm[axis]));
  const size = halves.map((half) => 2 * half + 1);
  return { ...plainGrid(size, spacingMm), originMm: halves.map((half, axis) => -half * spacingMm[axis]) };
}

export const ball = (centre, radiusMm) => (point) => Math.hypot(...point.map((mm, i) => mm - centre[i])) < radiusMm;

/** The mask of the voxels whose centres lie in any of the shapes. */
export const solid = (grid, ...shapes) =>
  fromDense(
    Uint8Array.from(allVoxels(grid.size), (voxel) => +shapes.some((holds) => holds(pointOf(voxel, grid)))),
    grid.size,
  );

/** A scan in which the mask is bright, with a little grain. */
export const scanOf = (mask) => ({
  size: mask.size,
  data: Float32Array.from(toDense(mask), (value, at) => 100 * value + 4 * Math.sin(at * at)),
});

export const jaccard = (a, b) => voxelCount(intersect(a, b)) / voxelCount(union(a, b));

export function sketchOf(grid, { intent, view = 'axial', slice, strokes, marks = [] }) {
  return {
    kind: 'sketch',
    intent,
    view,
    axis: VIEW_AXES[view][2],
    slice,
    strokes: strokes.map((voxels) => ({ closed: false, voxels, points_mm: voxels.map((at) => pointOf(at, grid)) })),
    marks,
  };
}

/** Opens an editor on a case, and gives a function from a mask and an interaction to the next mask. */
export async function opened(editor, { grid, image = null, initial }, options = {}) {
  const settings = { seed: 0, options: { ...editor.options, ...options } };
  const session = await openCase(inProcessHost(editor), { name: 'case', grid, image, initial }, settings);
  if ('failure' in session) throw new Error(session.message);
  return async (mask, interaction, undo = false) => {
    const edited = await session.edit({ step: 1, masks: asOnlyLabel(mask), label: ONLY_LABEL, interaction, undo });
    if ('failure' in edited) throw new Error(edited.message);
    return edited.masks.get(ONLY_LABEL);
  };
}
