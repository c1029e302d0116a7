// nnInteractive's arrays on the wire: a header with type and shape, then Blosc2 chunks. Little-endian, in C order.
import { range } from '../../../base/collections.js';
import { decodeBytes, typeOf, VOXEL_TYPES, type VoxelType } from '../../../formats/stored-voxels.js';
import type { VoxelArray } from '../../../volume/image.js';
import { decodeChunk, storedChunkHeader } from './blosc.js';

const MAGIC = 'NNIA';
const VERSION = 1;
const ZSTD = 1;
const MOST_CHUNK_BYTES = 2 ** 30;

const int64s = (...values: readonly number[]): Uint8Array => new Uint8Array(BigInt64Array.from(values, BigInt).buffer);

/** The parts of an array's body. The voxels are not compressed, and not copied. */
export function packArray(values: VoxelArray, shape: readonly number[]): Uint8Array[] {
  const type = typeOf(values);
  const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
  const count = Math.ceil(bytes.length / MOST_CHUNK_BYTES);
  const chunks = range(count).flatMap((index) => {
    const chunk = bytes.subarray(index * MOST_CHUNK_BYTES, (index + 1) * MOST_CHUNK_BYTES);
    const header = storedChunkHeader(chunk.length, values.BYTES_PER_ELEMENT);
    return [Buffer.concat([int64s(chunk.length, header.length + chunk.length), header]), chunk];
  });
  const start = [Buffer.from(MAGIC), Buffer.of(VERSION, ZSTD, shape.length, type.length), Buffer.from(type)];
  return [Buffer.concat([...start, int64s(...shape), new Uint8Array(Uint32Array.of(count).buffer)]), ...chunks];
}

/** The values of an array that must have this shape. Throws an Error that says what else it is. */
export function unpackArray(packed: Buffer, shape: readonly number[]): VoxelArray {
  if (packed.length < 8 || packed.toString('latin1', 0, 4) !== MAGIC) throw new Error('it is no array');
  const [version, , axes, nameLength] = packed.subarray(4, 8);
  if (version !== VERSION) throw new Error(`its array has format ${version}, and segsim reads format ${VERSION}`);
  const name = packed.toString('latin1', 8, 8 + nameLength);
  const type = (name === 'bool' ? 'uint8' : name) as VoxelType;
  if (!Object.hasOwn(VOXEL_TYPES, type)) throw new Error(`its array has the type ${JSON.stringify(name)}`);
  let at = 8 + nameLength;
  const advance = (byteCount: number): Buffer => {
    if (byteCount < 0 || at + byteCount > packed.length) throw new Error('its array is cut short');
    return packed.subarray(at, (at += byteCount));
  };
  const nextInt64 = (): number => Number(advance(8).readBigInt64LE());
  const given = range(axes).map(nextInt64).join('×');
  if (given !== shape.join('×')) throw new Error(`its array has the shape ${given} in place of ${shape.join('×')}`);

  const bytes = Buffer.alloc(shape.reduce((product, length) => product * length, VOXEL_TYPES[type].BYTES_PER_ELEMENT));
  let done = 0;
  for (let chunks = advance(4).readUInt32LE(); chunks > 0; chunks--) {
    const byteCount = nextInt64();
    decodeChunk(advance(nextInt64()), bytes.subarray(done, (done += byteCount)));
  }
  if (done !== bytes.length) throw new Error(`its array holds ${done} bytes in place of ${bytes.length}`);
  return decodeBytes(bytes, { type, bigEndian: false });
}
