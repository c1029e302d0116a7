// The files that pass between segsim and an editor's process at every step.
import { closeSync, ftruncateSync, openSync, readFileSync, statSync, writeFileSync, writeSync } from 'node:fs';
import { onFile } from '../base/files.js';
import { InputError } from '../base/input-error.js';
import { joinBoxes } from '../volume/box.js';
import { voxelsIn, type Grid } from '../volume/grid.js';
import type { Image } from '../volume/image.js';
import { mapLabels, type LabelMasks } from '../volume/label-masks.js';
import { MAX_DRIFT_VOXELS, placementOn } from '../volume/lattice.js';
import { subtract, union } from '../volume/mask-algebra.js';
import { boundingBox, emptyMask, MaskBuilder, slab, voxelCount, type Mask } from '../volume/mask.js';
import { moveMask } from '../volume/move.js';
import { describeGrid } from './geometry.js';
import { arrayForLabels, changesBetween, paint } from './label-array.js';
import { readLabels } from './label-map.js';
import { nrrdHeader, openNrrd } from './nrrd.js';
import { typeOf } from './stored-voxels.js';

/** Writes only the rows with foreground. The rest of the file reads as 0. */
function writeLabelMap(descriptor: number, masks: LabelMasks, grid: Grid): void {
  const [nx, ny] = grid.size;
  const boxes = [...masks.values()].flatMap((mask) => boundingBox(mask) ?? []);
  const { start, size } = boxes.length > 0 ? joinBoxes(boxes) : { start: [0, 0, 0], size: [0, 0, 0] };
  const rows = arrayForLabels(masks.keys(), nx * size[1]);
  const header = nrrdHeader(grid, typeOf(rows), 'raw');
  writeFileSync(descriptor, header);
  ftruncateSync(descriptor, header.length + voxelsIn(grid.size) * rows.BYTES_PER_ELEMENT);
  for (let z = start[2]; z < start[2] + size[2]; z++) {
    const first = nx * (start[1] + ny * z);
    rows.fill(0);
    for (const [label, mask] of masks) paint(rows, slab(mask, z, z), label, first);
    const position = header.length + first * rows.BYTES_PER_ELEMENT;
    for (let done = 0; done < rows.byteLength;) {
      done += writeSync(descriptor, rows, done, rows.byteLength - done, position + done);
    }
  }
}

/** Writes an image or a label map as a raw NRRD of the whole grid. */
export function writeRawNrrd(file: string, volume: LabelMasks | Image, grid: Grid): void {
  onFile(file, () => {
    const descriptor = openSync(file, 'w');
    try {
      if (!('data' in volume)) return writeLabelMap(descriptor, volume, grid);
      writeFileSync(descriptor, nrrdHeader(grid, typeOf(volume.data), 'raw'));
      writeFileSync(descriptor, volume.data);
    } finally {
      closeSync(descriptor);
    }
  });
}

/** A mask for each value but 0 of any NRRD on the lattice of `grid`. Throws an InputError for whatever else it finds. */
export async function readNrrdLabels(file: string, grid: Grid): Promise<LabelMasks> {
  const volume = openNrrd(file);
  const refuse = (problem: string): InputError =>
    new InputError({ file, problem, remedy: `Write whole numbers on the grid of the input: ${describeGrid(grid)}.` });
  if (placementOn(volume.grid, grid).driftVoxels > MAX_DRIFT_VOXELS) {
    throw refuse(`the mask is on another grid (${describeGrid(volume.grid)})`);
  }
  const segments = await readLabels(volume, () => {
    throw refuse('the mask holds NaN');
  });
  if ('stray' in segments) throw refuse(`the mask holds values such as ${segments.stray}`);
  const masks = new Map<number, Mask>();
  for (const { label, mask: written } of segments) {
    const mask = moveMask(written, volume.grid, grid);
    if (voxelCount(mask) < voxelCount(written))
      throw refuse(`the mask reaches past the grid (${describeGrid(volume.grid)})`);
    masks.set(label, union(masks.get(label) ?? emptyMask(grid.size), mask));
  }
  return masks;
}

/** A file of changes is a list of runs. Each is three 32-bit integers: its first voxel, one past its last, its value. */
const RUN_BYTES = 12;

/** Writes the runs that turn `before` into `after` when they are painted in order. */
export function writeChanges(file: string, before: LabelMasks, after: LabelMasks): void {
  const changes = changesBetween(before, after);
  const numbers = new Int32Array(changes.reduce((count, { mask }) => count + 1.5 * mask.runs.length, 0));
  let at = 0;
  for (const { mask, value } of changes) {
    for (let i = 0; i < mask.runs.length; i += 2) {
      numbers[at++] = mask.runs[i];
      numbers[at++] = mask.runs[i + 1];
      numbers[at++] = value;
    }
  }
  onFile(file, () => writeFileSync(file, numbers));
}

/** What a file of changes makes of `before`. Its runs rise and do not overlap, or else it is an InputError. */
export function readChanges(file: string, before: LabelMasks, { size }: Grid): LabelMasks {
  const refuse = (problem: string): InputError =>
    new InputError({ file, problem, remedy: 'Write runs of three 32-bit integers, in rising order.' });
  const length = onFile(file, () => statSync(file).size);
  if (length % RUN_BYTES !== 0 || length > RUN_BYTES * voxelsIn(size))
    throw refuse(`${length} bytes are no list of runs`);
  const bytes = onFile(file, () => readFileSync(file));
  const touched = new MaskBuilder(size);
  const painted = new Map<number, MaskBuilder>();
  for (let at = 0, previousEnd = 0; at + RUN_BYTES <= bytes.length; at += RUN_BYTES) {
    const [first, end, value] = [bytes.readInt32LE(at), bytes.readInt32LE(at + 4), bytes.readInt32LE(at + 8)];
    if (first < previousEnd || end <= first || end > voxelsIn(size)) {
      throw refuse(`the run from ${first} to ${end} is empty, out of order or off the grid`);
    }
    if (value !== 0 && !painted.has(value)) painted.set(value, new MaskBuilder(size));
    for (let start = first; start < end; start = previousEnd) {
      previousEnd = Math.min(end, start - (start % size[0]) + size[0]);
      touched.add(start, previousEnd);
      painted.get(value)?.add(start, previousEnd);
    }
  }
  const replaced = touched.finish();
  const masks = mapLabels(before, (mask) => subtract(mask, replaced));
  for (const [label, builder] of painted)
    masks.set(label, union(masks.get(label) ?? emptyMask(size), builder.finish()));
  return masks;
}
