// What a module's `edit` returned, checked and turned into a mask.
import { inspect } from 'node:util';
import { isInt32Array, isUint16Array, isUint8Array } from 'node:util/types';
import type { NdArray } from 'ndarray';
import { lastVoxel } from '../volume/box.js';
import { boxMask } from '../volume/dense.js';
import { isOnGrid, voxelAt, voxelsIn, type GridSize } from '../volume/grid.js';
import { asOnlyLabel, mapLabels, ONLY_LABEL, unionOfAll, type LabelMasks } from '../volume/label-masks.js';
import { subtract, union } from '../volume/mask-algebra.js';
import type { Mask } from '../volume/mask.js';
import type { LabelArray, Patch } from './contract.js';
import { fromLabelArray } from '../formats/label-array.js';
import { ProgramFailure } from './program.js';

/** The session's method that was called, and whether the editor knows labels. */
interface Call {
  readonly name: 'start' | 'edit';
  readonly labels: boolean;
}

const fault = ({ name }: Call, what: string): ProgramFailure => new ProgramFailure(`${name}() returned ${what}`);

const isVoxels = (data: unknown, { labels }: Call): data is LabelArray =>
  isUint8Array(data) || (labels && (isUint16Array(data) || isInt32Array(data)));

const brief = (value: unknown): string =>
  inspect(value, { depth: 0, maxArrayLength: 4, maxStringLength: 40, breakLength: Infinity });

function requireVoxels(data: unknown, size: GridSize, holder: string, call: Call): LabelArray {
  const wanted = call.labels ? 'a Uint8Array, Uint16Array or Int32Array of labels' : 'a Uint8Array of 0 and 1';
  if (!isVoxels(data, call)) throw fault(call, `${brief(data)} for ${holder}, which must be ${wanted}`);
  if (data.length === voxelsIn(size)) return data;
  throw fault(call, `${data.length} values for ${holder} of ${size.join('×')} = ${voxelsIn(size)} voxels`);
}

function voxelsOfView(view: NdArray<LabelArray>, size: GridSize, call: Call): LabelArray {
  if (String(view.shape) !== String(size)) {
    throw fault(call, `a view of shape ${view.shape.join('×')}, but the grid is ${size.join('×')} (x, y, z)`);
  }
  const { data, offset, stride } = view;
  const isFlat =
    offset === 0 && data.length === voxelsIn(size) && String(stride) === `1,${size[0]},${size[0] * size[1]}`;
  if (isFlat || !isVoxels(data, call)) return requireVoxels(data, size, 'the mask', call);
  return new (isUint8Array(data) ? Uint8Array : Int32Array)(voxelsIn(size)).map((_, at) =>
    view.get(...voxelAt(at, size)),
  );
}

function patched(before: LabelMasks, patch: Patch, call: Call): LabelMasks {
  const [mask] = before.values();
  const { start, size } = patch;
  const isTriple = (value: unknown): boolean =>
    Array.isArray(value) && value.length === 3 && value.every(Number.isInteger);
  const where = `a patch with start ${brief(start)} and size ${brief(size)}`;
  if (!isTriple(start) || !isTriple(size) || size.some((extent) => extent < 0)) {
    throw fault(call, `${where}; each must be three whole numbers, and no size negative`);
  }
  if (voxelsIn(size) > 0 && !(isOnGrid(start, mask.size) && isOnGrid(lastVoxel(patch), mask.size))) {
    throw fault(call, `${where}, which reaches off the grid of ${mask.size.join('×')} voxels`);
  }
  const inside = fromLabelArray(requireVoxels(patch.data, size, 'a patch', call), mask.size, patch);
  const box = boxMask(patch, mask.size);
  const masks = mapLabels(before, (old) => subtract(old, box));
  for (const [value, written] of inside) {
    // A binary editor may write its foreground as 255, say, and that is no second value.
    const label = call.labels || inside.size > 1 ? value : ONLY_LABEL;
    const outside = masks.get(label);
    masks.set(label, outside ? union(outside, written) : written);
  }
  return masks;
}

/** The masks that an edit of `before` leads to, by the values that the editor wrote. A patch costs only its box. */
export function masksOfResult(result: unknown, before: LabelMasks, call: Call): LabelMasks {
  if (typeof result === 'object' && result !== null) {
    const [{ size }] = before.values();
    if ('start' in result) return patched(before, result as Patch, call);
    if ('stride' in result) return fromLabelArray(voxelsOfView(result as NdArray<LabelArray>, size, call), size);
    if ('length' in result) return fromLabelArray(requireVoxels(result, size, 'the mask', call), size);
  }
  throw fault(call, `${brief(result)}; it must return the mask, a patch { start, size, data } or 'refused'`);
}

/** The same for an edit of a binary mask. Any value but 0 is foreground. */
export const maskOfResult = (result: unknown, before: Mask): Mask =>
  unionOfAll([...masksOfResult(result, asOnlyLabel(before), { name: 'edit', labels: false }).values()], before.size);
