// The fields of a NIfTI header, after nifti1.h and nifti2.h.
import type { VoxelType } from '../stored-voxels.js';
import { damaged } from '../volume-file.js';

type NumberType = 'Uint8' | 'Int16' | 'Int32' | 'BigInt64' | 'Float32' | 'Float64';
type Place = readonly [offset: number, type: NumberType];

/** Each field's count of numbers, and its place in a header of version 1 and of version 2. */
export const FIELDS = {
  dim: [8, [40, 'Int16'], [16, 'BigInt64']],
  datatype: [1, [70, 'Int16'], [12, 'Int16']],
  bitpix: [1, [72, 'Int16'], [14, 'Int16']],
  pixdim: [4, [76, 'Float32'], [104, 'Float64']],
  voxOffset: [1, [108, 'Float32'], [168, 'BigInt64']],
  scaling: [2, [112, 'Float32'], [176, 'Float64']],
  units: [1, [123, 'Uint8'], [500, 'Int32']],
  formCodes: [2, [252, 'Int16'], [344, 'Int32']],
  qform: [6, [256, 'Float32'], [352, 'Float64']],
  sform: [12, [280, 'Float32'], [400, 'Float64']],
} as const satisfies Record<string, readonly [number, Place, Place]>;
export type Field = keyof typeof FIELDS;
export type Header = Readonly<Record<Field, readonly number[]>>;

export const VERSIONS = [
  { version: 1, bytes: 348, magicAt: 344 },
  { version: 2, bytes: 540, magicAt: 4 },
] as const;

export const DATATYPES: Record<VoxelType, number> = {
  uint8: 2,
  int16: 4,
  int32: 8,
  float32: 16,
  float64: 64,
  int8: 256,
  uint16: 512,
  uint32: 768,
  int64: 1024,
  uint64: 1280,
};

export const widthOf = (type: NumberType): number => Number(/\d+/.exec(type)) / 8;

export function parseHeader(
  file: string,
  bytes: Buffer,
  isPair: boolean,
): { header: Header; headerBytes: number; bigEndian: boolean } {
  if (bytes.length < VERSIONS[0].bytes) throw damaged(file, 'it ends within its header');
  const found = VERSIONS.find(({ bytes: count }) => [bytes.readInt32LE(), bytes.readInt32BE()].includes(count));
  if (!found || bytes.length < found.bytes || !(isPair || bytes.includes(`n+${found.version}`, found.magicAt))) {
    throw damaged(file, 'it does not start with a NIfTI header');
  }
  const bigEndian = bytes.readInt32BE() === found.bytes;
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const fields = Object.entries(FIELDS).map(([name, field]) => {
    const [offset, type] = field[found.version];
    const read = (i: number): number => Number(view[`get${type}`](offset + i * widthOf(type), !bigEndian));
    return [name, Array.from({ length: field[0] }, (_, i) => read(i))];
  });
  return { header: Object.fromEntries(fields) as Header, headerBytes: found.bytes, bigEndian };
}
