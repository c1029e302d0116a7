// What most wrappers of a model need: the prompts so far, a gesture as a mask, and an intensity window.
import { fillPolygons } from '../kernels/fill-polygons.js';
import { boxAround, growBox } from '../volume/box.js';
import { isOnGrid, offsetOf, perAxis, voxelsIn, type Voxel } from '../volume/grid.js';
import type { VoxelArray } from '../volume/image.js';
import { inViewOrder, pixelOf, voxelInSlice } from '../volume/view.js';
import type { EditContext, EditorCase, Interaction, Patch } from './contract.js';

/** The prompts of a session after one more step: without the one that was taken back, and with the new one. */
export const promptsSoFar = <Prompt>(
  earlier: readonly Prompt[],
  prompt: Prompt,
  { undo }: Pick<EditContext, 'undo'>,
): Prompt[] => [...(undo ? earlier.slice(0, -1) : earlier), prompt];

/**
 * The voxels that a gesture covers, as 0 and 1 in a box around them. A box, a box3d and a lasso are filled. Any other
 * stroke is drawn in its slice with a round brush that is `widthMm` wide, and at least one voxel.
 */
export function gestureMask(
  { kind, view, slice, axis, strokes }: Interaction,
  { size, spacing }: Pick<EditorCase, 'size' | 'spacing'>,
  widthMm = 0,
): Patch {
  const drawn = strokes.flatMap(({ voxels }) => voxels);
  const radiusMm = kind === 'lasso' || kind.startsWith('box') ? 0 : widthMm / 2;
  const reach = perAxis((each) => (each === axis ? 0 : Math.min(Math.floor(radiusMm / spacing[each]), size[each])));
  const box = growBox(boxAround(drawn), reach, size);
  const data = new Uint8Array(voxelsIn(box.size));
  if (kind.startsWith('box')) return { ...box, data: data.fill(1) };

  function set(u: number, v: number): void {
    const voxel = voxelInSlice([u, v], view, slice);
    const inBox: Voxel = perAxis((each) => voxel[each] - box.start[each]);
    if (isOnGrid(inBox, box.size)) data[offsetOf(inBox, box.size)] = 1;
  }
  const [[reachU, reachV], [uMm, vMm]] = [inViewOrder(reach, view), inViewOrder(spacing, view)];
  for (const [u, v] of drawn.map((voxel) => pixelOf(voxel, view))) {
    for (let dv = -reachV; dv <= reachV; dv++) {
      for (let du = -reachU; du <= reachU; du++) {
        if ((du * uMm) ** 2 + (dv * vMm) ** 2 <= radiusMm ** 2) set(u + du, v + dv);
      }
    }
  }
  if (kind === 'lasso') {
    const outlines = strokes.map(({ voxels }) => voxels.map((voxel) => pixelOf(voxel, view)));
    fillPolygons(outlines, (v, firstU, endU) => {
      for (let u = firstU; u < endU; u++) set(u, v);
    });
  }
  return { ...box, data };
}

/** Maps the intensities of a window, such as level 40 and width 400 for soft tissue in a CT, to 0…1, and clips others. */
export function intensityWindow(image: VoxelArray, level: number, width: number): Float32Array {
  if (!(width > 0)) throw new RangeError(`A window's width must be above 0, but it is ${width}.`);
  const windowed = new Float32Array(image.length);
  for (let i = 0; i < image.length; i++) windowed[i] = Math.min(Math.max((image[i] - level) / width + 0.5, 0), 1);
  return windowed;
}
