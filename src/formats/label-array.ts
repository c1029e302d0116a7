// Between a set of masks and one flat array of label values, x fastest.
import { wholeBox, type Box } from '../volume/box.js';
import { fromDense } from '../volume/dense.js';
import { voxelsIn, type GridSize } from '../volume/grid.js';
import { mapLabels, type LabelMasks } from '../volume/label-masks.js';
import { subtract } from '../volume/mask-algebra.js';
import { emptyMask, isEmpty, MaskBuilder, type Mask } from '../volume/mask.js';
import type { VoxelArray } from '../volume/image.js';

/** A mask is a Uint8Array. So is a label map, unless one of the case's labels lies outside 1 to 255. */
export type LabelArray = Uint8Array | Uint16Array | Int32Array;

/** An array of zeros, of the narrowest type that holds these labels. */
export function arrayForLabels(labels: Iterable<number>, length: number): LabelArray {
  const values = [...labels];
  const fitIn = (most: number): boolean => values.every((label) => label > 0 && label <= most);
  return new (fitIn(0xff) ? Uint8Array : fitIn(0xffff) ? Uint16Array : Int32Array)(length);
}

/** Writes a value to a mask's voxels, in an array that starts at the grid's voxel number `first`. */
export function paint(data: LabelArray, { runs }: Mask, value: number, first = 0): void {
  for (let i = 0; i < runs.length; i += 2) {
    const end = runs[i + 1] - first;
    // A call of `fill` costs more than a loop over a few voxels.
    if (runs[i + 1] - runs[i] > 32) data.fill(value, runs[i] - first, end);
    else for (let at = runs[i] - first; at < end; at++) data[at] = value;
  }
}

/** The system pages a fresh array in only where it is touched, so this costs the masks and not the grid. */
export function toLabelArray(masks: LabelMasks, size: GridSize): LabelArray {
  const data = arrayForLabels(masks.keys(), voxelsIn(size));
  for (const [label, mask] of masks) paint(data, mask, label);
  return data;
}

/** What to paint, in this order, to turn one label map into another. A label that `before` lacks counts as empty. */
export function changesBetween(before: LabelMasks, after: LabelMasks): { value: number; mask: Mask }[] {
  const changed = [...after].flatMap(([label, mask]) => {
    const old = before.get(label) ?? emptyMask(mask.size);
    return old === mask ? [] : [{ label, old, mask }];
  });
  return [
    ...changed.map(({ old, mask }) => ({ value: 0, mask: subtract(old, mask) })),
    ...changed.map(({ label, old, mask }) => ({ value: label, mask: subtract(mask, old) })),
  ];
}

/** A mask for each value but 0 in `data`, which covers `box` on the grid, by default all of it. O(box). */
export function fromLabelArray(data: VoxelArray, size: GridSize, box: Box = wholeBox(size)): LabelMasks {
  const foreground = fromDense(data, size, box);
  if (isEmpty(foreground)) return new Map();
  const [{ runs }, [nx, ny], [x0, y0, z0], [width, height]] = [foreground, size, box.start, box.size];
  /** What to add to a voxel's number on the grid to find it in `data`. It is the same along a row. */
  const shiftAt = (offset: number): number => {
    const row = (offset / nx) | 0;
    return width * ((row % ny) - y0 + height * (((row / ny) | 0) - z0)) - x0 - row * nx;
  };
  const first = data[runs[0] + shiftAt(runs[0])];
  let isBinary = true;
  for (let i = 0; i < runs.length && isBinary; i += 2) {
    const shift = shiftAt(runs[i]);
    for (let at = runs[i] + shift, end = runs[i + 1] + shift; at < end; at++) if (data[at] !== first) isBinary = false;
  }
  if (isBinary) return new Map([[first, foreground]]);

  const builders = new Map<number, MaskBuilder>();
  for (let i = 0; i < runs.length; i += 2) {
    for (let at = runs[i], shift = shiftAt(at); at < runs[i + 1];) {
      const [start, value] = [at, data[at + shift]];
      while (at < runs[i + 1] && data[at + shift] === value) at++;
      if (!builders.has(value)) builders.set(value, new MaskBuilder(size));
      builders.get(value)?.add(start, at);
    }
  }
  return mapLabels(builders, (builder) => builder.finish());
}
