// From a file's pieces to an image in memory.
import { wholeBox } from '../volume/box.js';
import { offsetOf, voxelsIn, type Grid } from '../volume/grid.js';
import type { Image, VoxelArray } from '../volume/image.js';
import { placeBox, placementOn, placeVoxel } from '../volume/lattice.js';
import { moveImage } from '../volume/move.js';
import type { VoxelFile } from './volume-file.js';

/** Scaled values go into 16 bits where they fit, as those of a CT do, which halves their memory. */
function scaledValues(stored: VoxelArray, { slope, intercept }: NonNullable<VoxelFile['scaling']>): VoxelArray {
  let values: VoxelArray = new Int16Array(stored.length);
  for (let i = 0; i < stored.length; i++) {
    const value = stored[i] * slope + intercept;
    values[i] = value;
    if (values[i] === value || values instanceof Float32Array) continue;
    values = new Float32Array(values);
    values[i] = value;
  }
  return values;
}

function putRow(data: VoxelArray, row: VoxelArray, first: number, step: number): void {
  if (step === 1) return data.set(row, first);
  if (step === -1) {
    const place = data.subarray(first + 1 - row.length, first + 1);
    place.set(row);
    place.reverse();
  } else for (let x = 0; x < row.length; x++) data[first + x * step] = row[x];
}

/**
 * All of a file's voxels with its scaling applied, in its own axes or on another grid of its lattice. Where that grid
 * holds the same voxels, each row goes straight to its place, so the image is never in memory twice.
 */
export async function readImage(volume: VoxelFile, onto: Grid = volume.grid): Promise<Image> {
  const { grid, scaling } = volume;
  const placement = placementOn(grid, onto);
  if (JSON.stringify(placeBox(wholeBox(grid.size), placement)) !== JSON.stringify(wholeBox(onto.size)))
    return moveImage(await readImage(volume), grid, onto);
  const place = (x: number, y: number, z: number): number => offsetOf(placeVoxel([x, y, z], placement), onto.size);
  const [[nx, ny], base] = [grid.size, place(0, 0, 0)];
  const [dx, dy, dz] = [place(1, 0, 0) - base, place(0, 1, 0) - base, place(0, 0, 1) - base];
  let data: VoxelArray = new Uint8Array(0);
  for await (const { layer, offset, values: stored } of volume.pieces()) {
    if (layer > 0) continue;
    const values = scaling ? scaledValues(stored, scaling) : stored;
    if (data.length === 0) data = new (values.constructor as new (length: number) => VoxelArray)(voxelsIn(grid.size));
    if (data instanceof Int16Array && values instanceof Float32Array) data = new Float32Array(data);
    for (let at = 0, row = offset / nx; at < values.length; at += nx, row++) {
      putRow(data, values.subarray(at, at + nx), base + (row % ny) * dy + Math.floor(row / ny) * dz, dx);
    }
  }
  return { size: onto.size, data };
}
