// The label map that a scribbles model reads.
import { squaredDistanceTransform } from '../../../kernels/distance-transform.js';
import { growBox, wholeBox } from '../../../volume/box.js';
import { boxMask, fromDense, toDense } from '../../../volume/dense.js';
import { perAxis, type Grid } from '../../../volume/grid.js';
import { subtract, union } from '../../../volume/mask-algebra.js';
import { boundingBox, emptyMask, isEmpty, type Mask } from '../../../volume/mask.js';
import type { Interaction, LabelArray } from '../../contract.js';
import { toLabelArray } from '../../../formats/label-array.js';
import { gestureMask } from '../../prompts.js';

/** The voxels that are at least half as deep in a mask as the deepest. */
function coreOf(mask: Mask, { spacingMm }: Grid): Mask {
  const tight = boundingBox(mask);
  if (!tight) return mask;
  const box = growBox(tight, [1, 1, 1]);
  const squaredMm = squaredDistanceTransform(
    toDense(mask, box).map((set) => 1 - set),
    box.size,
    spacingMm,
  );
  const deepest = squaredMm.reduce((most, each) => Math.max(most, each), 0);
  return fromDense(
    Uint8Array.from(squaredMm, (each) => Number(each >= deepest / 4)),
    mask.size,
    box,
  );
}

/** The outermost voxels of each axial slice. */
const edgeOf = ({ size }: Grid): Mask =>
  subtract(
    boxMask(wholeBox(size), size),
    boxMask({ start: [1, 1, 0], size: perAxis((axis) => size[axis] - (axis < 2 ? 2 : 0)) }, size),
  );

/**
 * All scribbles so far, with `background` for those that remove and the next value for those that add. The model needs
 * both. Until the user has drawn both, the scan's edge stands in for the background, or the core of the mask for the
 * foreground. Null where that too leaves one out.
 */
export function scribbleMap(
  interactions: readonly Interaction[],
  mask: Mask,
  grid: Grid,
  { background, brushMm }: { background: number; brushMm: number },
): LabelArray | null {
  let [inside, outside] = [emptyMask(grid.size), emptyMask(grid.size)];
  for (const interaction of interactions) {
    const { intent } = interaction;
    const { data, ...box } = gestureMask(interaction, { size: grid.size, spacing: grid.spacingMm }, brushMm);
    const drawn = fromDense(data, grid.size, box);
    inside = (intent === 'add' ? union : subtract)(inside, drawn);
    outside = (intent === 'add' ? subtract : union)(outside, drawn);
  }
  if (isEmpty(inside)) inside = coreOf(subtract(mask, outside), grid);
  if (isEmpty(outside)) outside = subtract(edgeOf(grid), union(inside, mask));
  if (isEmpty(inside) || isEmpty(outside)) return null;
  return toLabelArray(
    new Map([
      [background, outside],
      [background + 1, inside],
    ]),
    grid.size,
  );
}
