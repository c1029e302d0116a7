// NumPy's .npz files: a zip archive with a .npy file for each array.
import { unzipSync, zipSync } from 'fflate';
import { decodeBytes, typeOf, VOXEL_TYPES, type VoxelType } from '../../../formats/stored-voxels.js';
import { voxelsIn, type GridSize } from '../../../volume/grid.js';
import type { VoxelArray } from '../../../volume/image.js';
import { pickledObjectArray, type Picklable } from './pickle.js';

const MAGIC = '\x93NUMPY';
const MOST_HEADER_BYTES = 2 ** 16;

/** NumPy's name for a type, without the byte order: `i2` for int16. */
const codeOf = (type: VoxelType): string => `${type[0]}${VOXEL_TYPES[type].BYTES_PER_ELEMENT}`;

function npy(descr: string, shape: readonly number[], data: Uint8Array): Buffer {
  const fields = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${shape.join(', ')},), }`;
  // The data starts at a multiple of 64 bytes.
  const header = `${fields.padEnd(64 * Math.ceil((fields.length + 11) / 64) - 11)}\n`;
  const start = Buffer.from(`${MAGIC}\x01\x00..${header}`, 'latin1');
  start.writeUInt16LE(header.length, 8);
  return Buffer.concat([start, data]);
}

export const numberArray = (values: VoxelArray, shape: readonly number[]): Buffer =>
  npy(
    `${values.BYTES_PER_ELEMENT === 1 ? '|' : '<'}${codeOf(typeOf(values))}`,
    shape,
    new Uint8Array(values.buffer, values.byteOffset, values.byteLength),
  );

export const objectArray = (items: readonly Picklable[], shape = [items.length]): Buffer =>
  npy('|O', shape, pickledObjectArray(items));

export const npzOf = (arrays: Readonly<Record<string, Buffer>>): Uint8Array =>
  zipSync(Object.fromEntries(Object.entries(arrays).map(([key, bytes]) => [`${key}.npy`, bytes])), { level: 0 });

function memberOf(npz: Uint8Array, key: string, mostBytes: number): Buffer {
  const keys: string[] = [];
  const { [`${key}.npy`]: member } = unzipSync(npz, {
    filter({ name, originalSize }) {
      keys.push(name.replace(/\.npy$/, ''));
      if (name === `${key}.npy` && originalSize > mostBytes) throw new Error(`"${key}" is far larger than the image`);
      return name === `${key}.npy`;
    },
  });
  if (!member) throw new Error(`it has no array "${key}", only: ${keys.slice(0, 10).join(', ') || 'none'}`);
  return Buffer.from(member.buffer, member.byteOffset, member.length);
}

function xFastest(zFastest: VoxelArray, [nx, ny, nz]: GridSize): VoxelArray {
  const values = zFastest.slice();
  for (let z = 0, at = 0; z < nz; z++)
    for (let y = 0; y < ny; y++) for (let x = 0; x < nx; x++) values[at++] = zFastest[z + nz * (y + ny * x)];
  return values;
}

/** The numbers of an array that must have the shape (z, y, x) of a grid. Throws an Error that says what else it is. */
export function volumeIn(npz: Uint8Array, key: string, size: GridSize): VoxelArray {
  const file = memberOf(npz, key, 8 * voxelsIn(size) + MOST_HEADER_BYTES);
  if (file.length < 12 || file.toString('latin1', 0, 6) !== MAGIC) throw new Error(`"${key}" is no NumPy array`);
  const dataStart = file[6] === 1 ? 10 + file.readUInt16LE(8) : 12 + file.readUInt32LE(8);
  const header = file.toString('latin1', 10, Math.min(dataStart, MOST_HEADER_BYTES));
  const [, order, code = '?'] = /'descr':\s*'([<>|=]?)(\w+)'/.exec(header) ?? [];
  const type = (Object.keys(VOXEL_TYPES) as VoxelType[]).find((each) => codeOf(each) === code.replace('b1', 'u1'));
  if (code === 'O') throw new Error(`"${key}" holds pickled objects, which segsim never loads; save it as uint8`);
  if (!type) throw new Error(`"${key}" has the type ${code}; save it as uint8`);
  const shape = (/'shape':\s*\(([^)]*)\)/.exec(header)?.[1].match(/\d+/g) ?? []).join(', ');
  const wanted = size.toReversed().join(', ');
  if (shape !== wanted) throw new Error(`"${key}" has the shape (${shape}), and "imgs" has (${wanted})`);
  const bytes = Buffer.alloc(voxelsIn(size) * VOXEL_TYPES[type].BYTES_PER_ELEMENT);
  if (file.copy(bytes, 0, Math.min(dataStart, file.length)) < bytes.length) throw new Error(`"${key}" is cut short`);
  const values = decodeBytes(bytes, { type, bigEndian: order === '>' });
  return /'fortran_order':\s*True/.test(header) ? xFastest(values, size) : values;
}
