// MetaImage with an attached (.mha) or a detached (.mhd) header. Its patient space is LPS.
import { perAxis } from '../volume/grid.js';
import { scaled } from '../volume/orientation.js';
import { gridOf, severalVolumes, sizeOf, vectorOf } from './geometry.js';
import type { VoxelType } from './stored-voxels.js';
import { dataFilesOf, headerLines, numbersIn, piecesIn, type Storage } from './text-header.js';
import { damaged, unsupported, type VoxelFile } from './volume-file.js';

const TYPES: Record<string, VoxelType | undefined> = {
  MET_UCHAR: 'uint8',
  MET_CHAR: 'int8',
  MET_USHORT: 'uint16',
  MET_SHORT: 'int16',
  MET_UINT: 'uint32',
  MET_INT: 'int32',
  MET_ULONG: 'uint32',
  MET_LONG: 'int32',
  MET_ULONG_LONG: 'uint64',
  MET_LONG_LONG: 'int64',
  MET_FLOAT: 'float32',
  MET_DOUBLE: 'float64',
};

const MM_PER_UNIT = new Map([
  ['um', 1e-3],
  ['cm', 10],
  ['m', 1000],
]);

/** A pattern's first and last number and its step may be left out. There is a file for each slice, by default from 1. */
function withRange(value: string, slices: number): string {
  const [, pattern, range] = /^(.*%\d*[diu].*?)((?:\s+-?\d+){0,3})$/.exec(value) ?? [];
  if (!pattern) return value;
  const [first = 1, last = first + slices - 1, step = Math.trunc((last - first) / (slices - 1)) || 1] =
    numbersIn(range);
  const reached = first + step * (slices - 1);
  return `${pattern} ${first} ${step > 0 ? Math.min(last, reached) : Math.max(last, reached)} ${step}`;
}

/** The header ends with the line that says where the voxels are, or with the list of files after that line. */
function readHeader(file: string): { fields: Map<string, string>; files: string[]; start: number } {
  const fields = new Map<string, string>();
  const lines = headerLines(file);
  for (const { text, end } of lines) {
    const [key, ...rest] = text.split('=');
    const value = rest.join('=').trim();
    fields.set(key.trim(), value);
    if (key.trim() !== 'ElementDataFile') continue;
    if (value.toUpperCase() === 'LOCAL') return { fields, files: [file], start: end };
    const listed = [...lines].map((line) => line.text).filter(Boolean);
    const slices = numbersIn(fields.get('DimSize')).at(-1) ?? 1;
    return { fields, files: dataFilesOf(file, withRange(value, slices), listed, '.gz'), start: 0 };
  }
  throw damaged(file, 'it has no MetaImage header that ends with "ElementDataFile"');
}

export function openMetaImage(file: string): VoxelFile {
  const { fields, files, start } = readHeader(file);
  const field = (...names: string[]): string | undefined => names.map((name) => fields.get(name)).find(Boolean);
  const isTrue = (text = ''): boolean => /^[t1]/i.test(text);

  const lengths = numbersIn(field('DimSize'));
  const size = sizeOf(file, lengths);
  const channels = Number(field('ElementNumberOfChannels') ?? 1);
  if (channels !== 1) throw severalVolumes(file, `${channels} values per voxel`);
  const type = TYPES[field('ElementType')?.toUpperCase() ?? ''];
  if (!type) throw unsupported(file, `its voxels are of type "${field('ElementType') ?? ''}"`);

  const count = lengths.length;
  const numbers = (expected: number, ...names: string[]): number[] => {
    const values = numbersIn(field(...names));
    if (values.length > 0 && values.length < expected) throw damaged(file, `its "${names[0]}" lacks numbers`);
    return values.slice(0, expected);
  };
  if (Number(field('NDims')) !== count) throw damaged(file, 'its "NDims" and "DimSize" disagree');
  const unitMm = MM_PER_UNIT.get(field('DistanceUnits') ?? '') ?? 1;
  const spacings = numbers(count, 'ElementSpacing', 'ElementSize');
  const matrix = numbers(count ** 2, 'TransformMatrix', 'Rotation', 'Orientation');
  const steps = lengths.slice(0, 3).map((_, axis) => {
    const given = matrix.slice(axis * count, (axis + 1) * count);
    const unit = given.length > 0 ? vectorOf(given) : perAxis((row) => Number(row === axis));
    return scaled(unit, ((spacings[axis] ?? 1) * unitMm) / Math.hypot(...unit));
  });
  const originMm = scaled(vectorOf(numbers(count, 'Offset', 'Position', 'Origin')), unitMm);

  const isBinary = isTrue(field('BinaryData') ?? 'True');
  // As in ITK, a data file that has been gzipped since the header was written is found and unpacked.
  const isGzipped = /\.gz$/.test(files[0]) && !/\.gz(\s|$)|^LIST/.test(field('ElementDataFile') ?? '');
  const encoding: Storage['encoding'] = !isBinary
    ? 'text'
    : isGzipped || isTrue(field('CompressedData'))
      ? 'deflated'
      : 'raw';
  const headerSize = Number(field('HeaderSize') ?? 0);
  const skip = headerSize === -1 && encoding === 'raw' ? -1 : 0;
  const storage = { files, encoding, startOf: () => Math.max(headerSize, start), skip };
  const bigEndian = isTrue(field('BinaryDataByteOrderMSB', 'ElementByteOrderMSB'));
  return {
    file,
    grid: gridOf(file, size, steps, originMm),
    parts: [...new Set([file, ...files])],
    pieces: piecesIn(storage, { size, type, bigEndian, layers: 1, interleaved: false }),
  };
}
