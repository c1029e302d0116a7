// JPEG, JPEG-LS, JPEG 2000 and RLE, decoded by ITK. It is given the pixels alone, in a file of our making: from the
// originals it would rescale all slices to the first one's type, and place them by rules of its own.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onFile } from '../../base/files.js';
import { InputError } from '../../base/input-error.js';
import type { VoxelArray } from '../../volume/image.js';
import { inPrivateFolder, readWithItk } from '../itk/run.js';
import { TAGS } from './data-set.js';
import type { PixelFormat } from './frames.js';

export interface CompressedFrame {
  readonly file: string;
  readonly bytes: Buffer;
}

const MULTI_FRAME_CAPTURE = '1.2.840.10008.5.1.4.1.1.7.3';
const [ITEM, SEQUENCE_END, META_LENGTH] = ['xfffee000', 'xfffee0dd', 'x00020000'];
const UNDEFINED_LENGTH = 0xffffffff;

const shorts = (...values: number[]): Buffer => Buffer.from(Uint16Array.from(values).buffer);
const long = (value: number): Buffer => shorts(value & 0xffff, value >>> 16);
const tagBytes = (tag: string): Buffer => shorts(parseInt(tag.slice(1, 5), 16), parseInt(tag.slice(5), 16));

function element(tag: string, type: string, value: Buffer | string): Buffer {
  const padding = type === 'UI' ? '\0' : ' ';
  const bytes = typeof value === 'string' ? Buffer.from(value.length % 2 ? value + padding : value) : value;
  return Buffer.concat([tagBytes(tag), Buffer.from(type), shorts(bytes.length), bytes]);
}

function bareFile(frames: readonly CompressedFrame[], format: PixelFormat): Buffer {
  const syntax = element(TAGS.TransferSyntaxUID, 'UI', format.syntax);
  const fragments = [Buffer.alloc(0), ...frames.map(({ bytes }) => bytes)];
  return Buffer.concat([
    Buffer.alloc(128),
    Buffer.from('DICM'),
    element(META_LENGTH, 'UL', long(syntax.length)),
    syntax,
    element(TAGS.SOPClassUID, 'UI', MULTI_FRAME_CAPTURE),
    element(TAGS.SamplesPerPixel, 'US', shorts(1)),
    element(TAGS.PhotometricInterpretation, 'CS', 'MONOCHROME2'),
    element(TAGS.NumberOfFrames, 'IS', `${frames.length}`),
    element(TAGS.Rows, 'US', shorts(format.rows)),
    element(TAGS.Columns, 'US', shorts(format.columns)),
    element(TAGS.BitsAllocated, 'US', shorts(Math.max(format.bitsAllocated, 8))),
    element(TAGS.BitsStored, 'US', shorts(format.bitsStored)),
    element(TAGS.HighBit, 'US', shorts(format.bitsStored - 1)),
    element(TAGS.PixelRepresentation, 'US', shorts(Number(format.signed))),
    element(TAGS.PixelData, 'OB', ''),
    long(UNDEFINED_LENGTH),
    ...fragments.flatMap((bytes) => [tagBytes(ITEM), long(bytes.length), bytes]),
    tagBytes(SEQUENCE_END),
    long(0),
  ]);
}

const decodeTogether = (frames: readonly CompressedFrame[], format: PixelFormat): Promise<VoxelArray | undefined> =>
  inPrivateFolder(async (folder) => {
    const file = join(folder, 'pixels.dcm');
    onFile(file, () => writeFileSync(file, bareFile(frames, format)));
    return (await readWithItk({ reader: 'dicom', file }))?.data as VoxelArray | undefined;
  });

/** The values of each frame. */
export async function decompress(frames: readonly CompressedFrame[], format: PixelFormat): Promise<VoxelArray[]> {
  const [values, count] = [await decodeTogether(frames, format), format.columns * format.rows];
  if (values?.length === frames.length * count)
    return frames.map((_, i) => values.subarray(i * count, (i + 1) * count));
  if (frames[0].file === frames.at(-1)?.file) {
    throw new InputError({
      file: frames[0].file,
      problem: `its compressed pixels are damaged, or their transfer syntax (${format.syntax}) cannot be decoded`,
      remedy: 'Export it again, without compression.',
    });
  }
  // Halving finds the file at fault.
  const half = frames.length >> 1;
  return [...(await decompress(frames.slice(0, half), format)), ...(await decompress(frames.slice(half), format))];
}
