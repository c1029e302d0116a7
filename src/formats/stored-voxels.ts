// Voxels as NIfTI, NRRD and MetaImage store them. They are read in pieces, so a mask never fills memory as a grid.
import { closeSync, createReadStream, openSync, readSync, statSync } from 'node:fs';
import { pipeline } from 'node:stream';
import { constants, createUnzip, gunzipSync } from 'node:zlib';
import { explainFileError, onFile } from '../base/files.js';
import { messageOf } from '../base/input-error.js';
import { voxelsIn, type GridSize } from '../volume/grid.js';
import type { VoxelArray } from '../volume/image.js';
import { damaged, unsupported, type Piece } from './volume-file.js';

export const VOXEL_TYPES = {
  uint8: Uint8Array,
  int8: Int8Array,
  uint16: Uint16Array,
  int16: Int16Array,
  uint32: Uint32Array,
  int32: Int32Array,
  uint64: BigUint64Array,
  int64: BigInt64Array,
  float32: Float32Array,
  float64: Float64Array,
};
export type VoxelType = keyof typeof VOXEL_TYPES;

export const typeOf = (values: VoxelArray): VoxelType =>
  values instanceof Uint8Array ? 'uint8' : (values.constructor.name.replace('Array', '').toLowerCase() as VoxelType);

/** A stretch of a file, from byte `start` to its end. After unpacking, the first `skip` bytes are not voxels. */
export interface Stretch {
  readonly file: string;
  readonly start: number;
  readonly compressed: boolean;
  readonly skip: number;
}

export interface Layout {
  readonly size: GridSize;
  readonly type: VoxelType;
  readonly bigEndian: boolean;
  readonly layers: number;
  /** Whether a voxel's layers stand side by side, and not one whole layer after another. */
  readonly interleaved: boolean;
}

const PIECE_BYTES = 2 ** 20;
const MAX_ROW_BYTES = 2 ** 26;
/** No deflated stream unpacks to more than this many times its size. */
export const MAX_DEFLATE_RATIO = 1032;

export const byteCount = ({ size, type, layers }: Layout): number =>
  voxelsIn(size) * layers * VOXEL_TYPES[type].BYTES_PER_ELEMENT;

const rowBytesOf = (layout: Layout): number =>
  byteCount({ ...layout, size: [layout.size[0], 1, 1], layers: layout.interleaved ? layout.layers : 1 });

export const fileSize = (file: string): number => onFile(file, () => statSync(file).size);

function* plainChunks(file: string, start: number, chunkBytes: number): Generator<Buffer> {
  const descriptor = onFile(file, () => openSync(file, 'r'));
  try {
    const buffer = Buffer.allocUnsafe(chunkBytes);
    for (
      let at = start, count;
      (count = onFile(file, () => readSync(descriptor, buffer, 0, chunkBytes, at))) > 0;
      at += count
    ) {
      yield buffer.subarray(0, count);
    }
  } finally {
    closeSync(descriptor);
  }
}

async function* unpackedChunks(file: string, start: number, chunkSize: number): AsyncGenerator<Buffer> {
  try {
    const unzip = createUnzip({ chunkSize });
    pipeline(createReadStream(file, { start, highWaterMark: chunkSize }), unzip, () => undefined);
    yield* unzip;
  } catch (error) {
    const isZlibs = (error as NodeJS.ErrnoException).code?.startsWith('Z_');
    throw isZlibs ? damaged(file, `it cannot be unpacked (${messageOf(error)})`) : explainFileError(error, file);
  }
}

/** The first bytes of a file; fewer if it is shorter. */
export function firstBytes(file: string, count: number): Buffer {
  const [head = Buffer.alloc(0)] = plainChunks(file, 0, count);
  return head;
}

export const isGzipped = (file: string): boolean => firstBytes(file, 3).equals(Buffer.of(0x1f, 0x8b, 8));

/** The first bytes that a file holds, which may be gzipped; fewer if it is shorter. */
export function firstUnpackedBytes(file: string, count: number): Buffer {
  if (!isGzipped(file)) return firstBytes(file, count);
  // A mask packs a thousandfold, so the start that is unpacked grows only as far as needed.
  for (let packed = 4096; ; packed *= 2) {
    const start = firstBytes(file, packed);
    try {
      const bytes = gunzipSync(start, { finishFlush: constants.Z_SYNC_FLUSH });
      if (bytes.length >= count || start.length < packed || packed > 2 * count) return bytes.subarray(0, count);
    } catch (error) {
      throw damaged(file, `it cannot be unpacked (${messageOf(error)})`);
    }
  }
}

/** The length that a gzip file unpacks to, which its last four bytes state. */
export function unpackedSize(file: string): number {
  const [tail] = plainChunks(file, Math.max(fileSize(file) - 4, 0), 4);
  if (tail?.length !== 4) throw damaged(file, 'it ends before its voxels');
  return tail.readUInt32LE();
}

/** Exactly `count` bytes of a stretch. A compressed one is followed to its end, where its checksum stands. */
async function* bytesOf({ file, start, compressed, skip }: Stretch, count: number): AsyncGenerator<Buffer> {
  let at = -skip;
  for await (const chunk of (compressed ? unpackedChunks : plainChunks)(file, start, PIECE_BYTES)) {
    if (at < count) yield chunk.subarray(Math.max(-at, 0), count - at);
    at += chunk.length;
    if (at > count + PIECE_BYTES) return;
  }
  if (at < count) throw damaged(file, `it ends after ${Math.max(at, 0)} of ${count} bytes of voxels`);
}

/** The values of bytes that start their buffer, decoded in place. */
export function decodeBytes(
  bytes: Buffer<ArrayBuffer>,
  { type, bigEndian }: Pick<Layout, 'type' | 'bigEndian'>,
): VoxelArray {
  const width = VOXEL_TYPES[type].BYTES_PER_ELEMENT;
  if (bigEndian && width > 1) bytes[`swap${(8 * width) as 16 | 32 | 64}`]();
  const values = new VOXEL_TYPES[type](bytes.buffer, 0, bytes.length / width);
  if (!(values instanceof BigInt64Array || values instanceof BigUint64Array)) return values;
  // NumPy saves labels as 64-bit integers by default. Their halves are read many times faster than BigInts.
  const [halves, wide] = [new Int32Array(bytes.buffer), new Float64Array(bytes.buffer, 0, values.length)];
  for (let i = 0; i < wide.length; i++) {
    wide[i] = (halves[2 * i] >>> 0) + 2 ** 32 * (type === 'int64' ? halves[2 * i + 1] : halves[2 * i + 1] >>> 0);
  }
  return wide;
}

/** Splits whole rows of stored values by layer, where `first` values have come before them. */
export function* piecesOfValues(values: VoxelArray, first: number, layout: Layout): Generator<Piece> {
  const { size, layers, interleaved } = layout;
  if (interleaved && layers > 1) {
    const own = values.slice(0, values.length / layers);
    for (let layer = 0; layer < layers; layer++) {
      for (let i = 0; i < own.length; i++) own[i] = values[i * layers + layer];
      yield { layer, offset: first / layers, values: own };
    }
    return;
  }
  const voxels = voxelsIn(size);
  for (let at = 0; at < values.length;) {
    const [layer, offset] = [Math.floor((first + at) / voxels), (first + at) % voxels];
    yield { layer, offset, values: values.subarray(at, at + voxels - offset) };
    at += voxels - offset;
  }
}

async function* piecesOf(stretches: readonly Stretch[], layout: Layout): AsyncGenerator<Piece> {
  const [total, width] = [byteCount(layout), VOXEL_TYPES[layout.type].BYTES_PER_ELEMENT];
  const rowBytes = rowBytesOf(layout);
  const buffer = Buffer.alloc(Math.min(total, rowBytes * Math.ceil(PIECE_BYTES / rowBytes)));
  let [done, filled] = [0, 0];
  for (const stretch of stretches) {
    for await (const chunk of bytesOf(stretch, total / stretches.length)) {
      for (let at = 0; at < chunk.length;) {
        const copied = chunk.copy(buffer, filled, at);
        [at, filled] = [at + copied, filled + copied];
        if (filled < buffer.length && done + filled < total) continue;
        yield* piecesOfValues(decodeBytes(buffer.subarray(0, filled), layout), done / width, layout);
        [done, filled] = [done + filled, 0];
      }
    }
  }
}

/** A reader of the voxels that stretches hold in equal shares. It refuses at once those too short for their share. */
export function storedPieces(stretches: readonly Stretch[], layout: Layout): () => AsyncGenerator<Piece> {
  const share = byteCount(layout) / stretches.length;
  for (const { file, start, compressed, skip } of stretches) {
    const room = (fileSize(file) - start) * (compressed ? MAX_DEFLATE_RATIO : 1) - skip;
    if (![start, skip, share].every((bytes) => Number.isSafeInteger(bytes) && bytes >= 0) || share > room) {
      throw damaged(file, `the header claims ${layout.size.join(' × ')} voxels, more data than the file can hold`);
    }
  }
  if (rowBytesOf(layout) > MAX_ROW_BYTES) throw unsupported(stretches[0].file, 'one row exceeds the limit of 64 MB');
  return () => piecesOf(stretches, layout);
}
