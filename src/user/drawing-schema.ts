// Checks of a drawing that comes from outside: from a module, or from a script.
import { z } from 'zod';
import { isOnGrid, type GridSize } from '../volume/grid.js';
import { VIEW_AXES } from '../volume/view.js';
import type { Aim } from './gestures/interaction.js';
import type { Drawing } from './sketch.js';

const voxel = z.tuple([z.int(), z.int(), z.int()]).readonly();
const stroke = z.object({ closed: z.boolean().default(false), voxels: z.array(voxel).min(1).readonly() });

export const drawingSchema = z.object({
  strokes: z.array(stroke).min(1).readonly(),
  marks: z.array(voxel).readonly().default([]),
});

/** Words for the first voxel that lies off the grid or outside the slice; null where there is none. */
export function misplacedVoxel({ strokes, marks }: Drawing, { kind, view, slice }: Aim, size: GridSize): string | null {
  const found = [...strokes.flatMap(({ voxels }) => voxels), ...marks].find(
    (each) => !isOnGrid(each, size) || (kind !== 'box3d' && each[VIEW_AXES[view][2]] !== slice),
  );
  if (!found) return null;
  const place = isOnGrid(found, size) ? `outside ${view} slice ${slice}` : `off the grid of ${size.join('×')}`;
  return `the voxel (${found.join(', ')}), which lies ${place}`;
}
