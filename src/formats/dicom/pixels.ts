// The stored values of frames, in any transfer syntax.
import { inflateRawSync } from 'node:zlib';
import dicomParser from 'dicom-parser';
import type { VoxelArray } from '../../volume/image.js';
import { decodeBytes } from '../stored-voxels.js';
import { damaged } from '../volume-file.js';
import { FRAME_SYNTAXES, parsing, readDicom, SYNTAXES, TAGS, type DicomFile } from './data-set.js';
import { decompress, type CompressedFrame } from './decompress.js';
import { frameCount, isEncapsulated, pixelFormatOf, type Frame, type PixelFormat } from './frames.js';

/** Compressed frames are decoded together up to this many pixels, since the decoder is slow to start. */
const BATCH_PIXELS = 2 ** 24;

/** A frame of one bit may start within a byte. */
function bitFrame(bytes: Buffer, firstBit: number, count: number): Uint8Array {
  const values = new Uint8Array(count);
  for (let at = Math.floor(firstBit / 8), i = -(firstBit % 8); i < count; at++, i += 8) {
    for (let bits = bytes[at], place = i; bits > 0; bits >>= 1, place++) {
      if (place >= 0 && place < count) values[place] = bits & 1;
    }
  }
  return values;
}

function plainFrame(bytes: Buffer, format: PixelFormat, index: number, frameBits?: number): VoxelArray {
  const { syntax, columns, rows, bitsAllocated, bitsStored, signed } = format;
  const count = columns * rows;
  if (bitsAllocated === 1) return bitFrame(bytes, index * (frameBits ?? count), count);
  const own = Buffer.alloc((count * bitsAllocated) / 8);
  bytes.copy(own, 0, index * own.length);
  const type = `${signed ? '' : 'u'}int${bitsAllocated as 8 | 16 | 32}` as const;
  const values = decodeBytes(own, { type, bigEndian: syntax === SYNTAXES.bigEndian });
  // The bits above those that are stored may hold anything.
  const spare = 32 - bitsStored;
  for (let i = 0; bitsStored < bitsAllocated && i < count; i++) {
    values[i] = signed ? (values[i] << spare) >> spare : (values[i] << spare) >>> spare;
  }
  return values;
}

function compressedFrame({ root: { file, dataSet }, root }: DicomFile, index: number): CompressedFrame {
  const element = dataSet.elements[TAGS.PixelData];
  const [count, fragments] = [frameCount(root), element.fragments?.length ?? 0];
  if (fragments < count) throw damaged(file, `it holds ${fragments} of its ${count} compressed frames`);
  const bytes = parsing(file, () => {
    if (count === 1 || count === fragments) {
      return dicomParser.readEncapsulatedPixelDataFromFragments(dataSet, element, index, fragments / count);
    }
    const given = element.basicOffsetTable ?? [];
    const offsets = given.length > 0 ? given : dicomParser.createJPEGBasicOffsetTable(dataSet, element);
    return dicomParser.readEncapsulatedImageFrame(dataSet, element, index, offsets);
  });
  return { file, bytes: Buffer.from(bytes) };
}

/** A frame that is encapsulated as it is, or deflated. */
function unpackedFrame({ file, bytes }: CompressedFrame, format: PixelFormat): VoxelArray {
  const length = Math.ceil((format.columns * format.rows * format.bitsAllocated) / 8);
  const isDeflated = format.syntax === FRAME_SYNTAXES.deflated;
  const plain = isDeflated ? parsing(file, () => inflateRawSync(bytes, { maxOutputLength: length + 1 })) : bytes;
  if (plain.length < length) throw damaged(file, `one of its frames has ${plain.length} of ${length} bytes`);
  return plainFrame(plain, format, 0);
}

/** Each frame with its values, in the order given. `frameBits` is the distance between padded frames of one bit. */
export async function* pixelsOf(frames: readonly Frame[], frameBits?: number): AsyncGenerator<[Frame, VoxelArray]> {
  let open: { dicom: DicomFile; format: PixelFormat } | undefined;
  let batch: { format: PixelFormat; frames: Frame[]; parts: CompressedFrame[] } | undefined;
  async function* flush(): AsyncGenerator<[Frame, VoxelArray]> {
    const full = batch;
    batch = undefined;
    if (!full) return;
    for (const [i, values] of (await decompress(full.parts, full.format)).entries()) yield [full.frames[i], values];
  }
  for (const frame of frames) {
    if (open?.dicom.root.file !== frame.file) {
      const dicom = readDicom(frame.file);
      open = { dicom, format: pixelFormatOf(dicom) };
    }
    const { dicom, format } = open;
    const isFull = (batch?.parts.length ?? 0) * format.columns * format.rows >= BATCH_PIXELS;
    if (isFull || JSON.stringify(batch?.format) !== JSON.stringify(format)) yield* flush();
    if (Object.values(FRAME_SYNTAXES).includes(format.syntax)) {
      yield [frame, unpackedFrame(compressedFrame(dicom, frame.index), format)];
    } else if (isEncapsulated(format.syntax)) {
      batch ??= { format, frames: [], parts: [] };
      batch.frames.push(frame);
      batch.parts.push(compressedFrame(dicom, frame.index));
    } else yield [frame, plainFrame(dicom.root.bytes('PixelData'), format, frame.index, frameBits)];
  }
  yield* flush();
}
