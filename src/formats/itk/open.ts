// The formats that ITK reads for us. It fills a truncated file up with zeros, so we check each file's length first.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { onFile } from '../../base/files.js';
import { InputError, messageOf } from '../../base/input-error.js';
import { perAxis, voxelsIn, type Grid, type GridSize, type Xyz } from '../../volume/grid.js';
import type { VoxelArray } from '../../volume/image.js';
import { gridOf, severalVolumes, sizeOf, turned, vectorOf } from '../geometry.js';
import { Notes } from '../notes.js';
import { pairOfFile } from '../pair.js';
import { decodeBytes, fileSize, isGzipped, VOXEL_TYPES } from '../stored-voxels.js';
import { damaged, unsupported, type OpenOptions, type VoxelFile } from '../volume-file.js';
import { inPrivateFolder, readWithItk, type ItkImage, type ItkJob } from './run.js';
import { checkTiffDescription, prepareTiff, type ByteLayout } from './tiff.js';

export type ItkFormat = Exclude<ItkJob['reader'], 'dicom'>;

const MAX_BYTES = 2 ** 30;

/** Each format's name, the endings by which ITK knows its files, and the bytes before voxels that it stores raw. */
const FORMATS: Record<ItkFormat, { name: string; endings: string[]; headerBytes?: number }> = {
  mgh: { name: 'MGH', endings: ['mgh'], headerBytes: 284 },
  gipl: { name: 'GIPL', endings: ['gipl'], headerBytes: 256 },
  analyze: { name: 'Analyze', endings: ['hdr', 'img'], headerBytes: 0 },
  minc: { name: 'MINC', endings: ['mnc'] },
  tiff: { name: 'TIFF', endings: ['tif'] },
};

const tooLarge = (file: string): InputError => unsupported(file, 'in this format, its voxels exceed the limit of 1 GB');

function unpacked(file: string): Buffer {
  if (fileSize(file) > MAX_BYTES) throw tooLarge(file);
  const bytes = onFile(file, () => readFileSync(file));
  try {
    return isGzipped(file) ? gunzipSync(bytes, { maxOutputLength: MAX_BYTES }) : bytes;
  } catch (error) {
    throw error instanceof RangeError ? tooLarge(file) : damaged(file, `it cannot be unpacked (${messageOf(error)})`);
  }
}

interface Reading {
  readonly image: ItkImage;
  /** The length of the file that holds the voxels, unpacked. */
  readonly length: number;
  readonly layout?: ByteLayout;
}

/** ITK reads unpacked copies under names of our choice, so it sees no other file of the user's. */
async function read(files: readonly string[], reader: ItkFormat, headerOnly: boolean): Promise<Reading> {
  const [[file], { name, endings }, contents] = [files, FORMATS[reader], files.map(unpacked)];
  if (reader === 'minc' && contents[0].toString('latin1', 0, 3) === 'CDF')
    throw new InputError({ file, problem: 'this is MINC 1', remedy: 'Convert it with "mincconvert -2".' });
  const layout = reader === 'tiff' ? prepareTiff(file, contents[0]) : undefined;
  const image = await inPrivateFolder((folder) => {
    const copies = endings.map((ending) => join(folder, `volume.${ending}`));
    copies.forEach((copy, i) => onFile(copy, () => writeFileSync(copy, contents[i])));
    return readWithItk({ reader, file: copies[0], headerOnly });
  });
  if (!image) throw damaged(file, `ITK cannot read it as ${name}`);
  return { image, length: contents[contents.length - 1].length, layout };
}

const noteIn = ({ metadata }: ItkImage, key: string): string => `${new Map(metadata).get(key) ?? ''}`;

/** The MINC tools keep a history in every file that they write, and ITK does not. */
const isInRas = (image: ItkImage, notes: Notes): boolean =>
  (noteIn(image, 'history')
    ? notes.choose('minc', 'ras', 'it has a history, as the MINC tools write one')
    : notes.choose('minc', 'lps', 'it has no history, as when ITK wrote it')) === 'ras';

function gridOfImage(file: string, size: GridSize, image: ItkImage, inLps: (vector: Xyz) => Xyz): Grid {
  const { spacing, origin, direction } = image;
  const count = spacing.length;
  const steps = spacing
    .slice(0, 3)
    .map((mm, axis) => inLps(perAxis((row) => (row < count ? direction[count * row + axis] * mm : 0))));
  return gridOf(file, size, steps, inLps(vectorOf(origin)));
}

function valuesOf({ image: { data, imageType }, layout }: Reading): VoxelArray {
  const { components, componentType: type } = imageType;
  if (!layout && !(data instanceof BigInt64Array || data instanceof BigUint64Array)) return data;
  const given = Buffer.from(data.buffer as ArrayBuffer);
  // ITK gives a TIFF in tiles, or of one bit, as grey in four channels.
  const bytes = components === 1 ? given : Buffer.alloc(given.length / components);
  const kept = layout?.isOneBit ? 1 : 255;
  for (let i = 0; components > 1 && i < bytes.length; i++) bytes[i] = given[components * i] & kept;
  return decodeBytes(bytes, layout ?? { type, bigEndian: false });
}

export async function openWithItk(file: string, format: ItkFormat, { warn, assume }: OpenOptions): Promise<VoxelFile> {
  const parts = format === 'analyze' ? Object.values(pairOfFile(file)) : [file];
  const { image, length, layout } = await read(parts, format, true);
  const { components, componentType } = image.imageType;
  if (components > 1 && format !== 'tiff') throw severalVolumes(file, `${components} values per voxel`);
  const width = VOXEL_TYPES[layout?.type ?? componentType].BYTES_PER_ELEMENT;
  const size = sizeOf(file, layout ? image.size.with(0, image.size[0] / width) : image.size);
  // ITK turns Analyze's scaled integers into floats, so its type does not tell how many bytes are stored.
  const voxelBytes = voxelsIn(size) * (Number(noteIn(image, 'bitpix')) / 8 || width);
  const start = (FORMATS[format].headerBytes ?? -Infinity) + Number(noteIn(image, 'vox_offset'));
  if (start + voxelBytes > length)
    throw damaged(
      parts[parts.length - 1],
      `it ends after ${Math.max(length - start, 0)} of ${voxelBytes} bytes of voxels`,
    );
  if (voxelsIn(size) * width * components > MAX_BYTES) throw tooLarge(file);
  if (format === 'tiff') checkTiffDescription(file, noteIn(image, 'ImageDescription'), size[2], warn);
  const notes = new Notes(assume);
  return {
    file,
    grid: gridOfImage(file, size, image, format === 'minc' && isInRas(image, notes) ? turned : (vector) => vector),
    parts,
    notes,
    async *pieces() {
      const values = valuesOf(await read(parts, format, false));
      if (values.length !== voxelsIn(size)) throw damaged(file, 'it changed while it was read');
      yield { layer: 0, offset: 0, values };
    },
  };
}
