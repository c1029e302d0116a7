// Chunks as in "Blosc Chunk Format" of C-Blosc2, as far as nnInteractive writes them: zstd, without a filter.
import { decompress } from 'fzstd';

const SHORT_HEADER = 16;
const LONG_HEADER = 32;
const FLAG = { longHeader: 0x05, stored: 0x02, unsplit: 0x10, filters: 0x0d };
const ZSTD = 4;
const SPECIAL = { none: 0, zeros: 1, repeated: 3 };

/** The header that makes a chunk of the uncompressed bytes that follow it. */
export function storedChunkHeader(byteCount: number, valueBytes: number): Buffer {
  const header = Buffer.alloc(SHORT_HEADER);
  header.set([2, 1, FLAG.stored | FLAG.unsplit, valueBytes]);
  header.writeInt32LE(byteCount, 4);
  header.writeInt32LE(Math.min(byteCount, 2 ** 17), 8);
  header.writeInt32LE(SHORT_HEADER + byteCount, 12);
  return header;
}

function copyExactly(bytes: Uint8Array, out: Uint8Array): void {
  if (bytes.length !== out.length) throw new Error(`a block has ${bytes.length} bytes in place of ${out.length}`);
  out.set(bytes);
}

/** Decodes the stream that starts at `at`, and returns where the next one starts. */
function decodeStream(chunk: Buffer, at: number, out: Buffer): number {
  const length = chunk.readInt32LE(at);
  // Zero and below stand for one byte that is repeated; below zero, a token follows.
  if (length <= 0) {
    out.fill(-length);
    return at + (length < 0 ? 5 : 4);
  }
  const stream = chunk.subarray(at + 4, at + 4 + length);
  copyExactly(length === out.length ? stream : decompress(stream), out);
  return at + 4 + length;
}

/** Fills `out` with a chunk's bytes. Throws an Error for a chunk that is damaged, or packed in another way. */
export function decodeChunk(chunk: Buffer, out: Buffer): void {
  const [flags, valueBytes, blockBytes] = [chunk.readUInt8(2), chunk.readUInt8(3), chunk.readInt32LE(8)];
  if (chunk.readInt32LE(4) !== out.length || chunk.readInt32LE(12) !== chunk.length)
    throw new Error("a chunk's header does not fit its length");
  const isLong = (flags & FLAG.longHeader) === FLAG.longHeader;
  const headerBytes = isLong ? LONG_HEADER : SHORT_HEADER;
  const special = isLong ? (chunk.readUInt8(31) >> 4) & 7 : SPECIAL.none;
  if (special === SPECIAL.zeros) return void out.fill(0);
  if (special === SPECIAL.repeated) return void out.fill(chunk.subarray(headerBytes, headerBytes + valueBytes));
  if (flags & FLAG.stored) return copyExactly(chunk.subarray(headerBytes), out);

  const filters = isLong ? [...chunk.subarray(16, 22)] : [flags & FLAG.filters];
  // Filter 1 shuffles the bytes of each value, which does nothing to values of one byte.
  const isFiltered = filters.some((filter) => filter > (valueBytes === 1 ? 1 : 0));
  if (special !== SPECIAL.none || flags >> 5 !== ZSTD || isFiltered || blockBytes < 1)
    throw new Error('a chunk is not packed with zstd alone');
  for (let start = 0, index = 0; start < out.length; start += blockBytes, index++) {
    const block = out.subarray(start, start + blockBytes);
    const streamBytes = flags & FLAG.unsplit || block.length < blockBytes ? block.length : blockBytes / valueBytes;
    for (let done = 0, at = chunk.readInt32LE(headerBytes + 4 * index); done < block.length; done += streamBytes)
      at = decodeStream(chunk, at, block.subarray(done, done + streamBytes));
  }
}
