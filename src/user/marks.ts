import ndarray from 'ndarray';
import { impliedMarks } from '../../editors/shared/sketched-region.js';
import type { Interaction } from '../editing/contract.js';
import { toDense } from '../volume/dense.js';
import type { Grid } from '../volume/grid.js';
import { boundingBox, type Mask } from '../volume/mask.js';
import { inViewOrder, voxelInSlice } from '../volume/view.js';

/** A person's sketch with the marks by which editors tell which side of the stroke is meant. `mask` is the one drawn on. */
export function withMarks(interaction: Interaction, mask: Mask, { size, spacingMm }: Grid): Interaction {
  const { kind, view, slice } = interaction;
  if (kind !== 'sketch') return interaction;
  const [width, height] = inViewOrder(size, view);
  const [nx, ny, nz] = voxelInSlice([width, height], view, 1);
  const pixels = toDense(mask, { start: voxelInSlice([0, 0], view, slice), size: [nx, ny, nz] });
  const seen = { maskBox: boundingBox(mask), maskSlice: ndarray(pixels, [width, height], [1, width]) };
  return { ...interaction, marks: impliedMarks({ ...interaction, kind }, seen, spacingMm) };
}
