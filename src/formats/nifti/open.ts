// NIfTI 1 and 2, as one file or as a pair.
import { InputError } from '../../base/input-error.js';
import { sizeOf } from '../geometry.js';
import { Notes } from '../notes.js';
import type { Pair } from '../pair.js';
import { byteCount, fileSize, firstUnpackedBytes, isGzipped, storedPieces, unpackedSize } from '../stored-voxels.js';
import type { VoxelType } from '../stored-voxels.js';
import { damaged, unsupported, type OpenOptions, type VoxelFile } from '../volume-file.js';
import { gridOfHeader } from './forms.js';
import { DATATYPES, parseHeader, VERSIONS } from './header.js';
import { labelNamesIn } from './label-names.js';

const HEAD_BYTES = 4096;
const MAX_EXTENSION_BYTES = 2 ** 22;

/** Analyze, from which NIfTI grew, has the same two files and no magic word. */
export function isNiftiPair({ header }: Pair): boolean {
  const head = firstUnpackedBytes(header, HEAD_BYTES);
  return VERSIONS.some(({ magicAt }) => /^n[i+][12]$/.test(head.toString('latin1', magicAt, magicAt + 3)));
}

/** With `channel`, that volume of a 4D file. */
export function openNifti(file: string, { warn, channel, asImage, assume }: OpenOptions, pair?: Pair): VoxelFile {
  const head = firstUnpackedBytes(pair?.header ?? file, HEAD_BYTES);
  const { header, headerBytes, bigEndian } = parseHeader(file, head, pair !== undefined);
  const { dim, datatype, voxOffset, scaling } = header;
  if (dim[0] < 1 || dim[0] > 7) throw damaged(file, `its header claims ${dim[0]} axes`);
  const voxels = pair?.voxels ?? file;
  const start = Math.max(voxOffset[0], pair ? 0 : headerBytes + 4);
  // Some writers count an axis that they do not use, and give it the length 0. For the third, the file must be flat.
  const isFlat = (): boolean =>
    (isGzipped(voxels) ? unpackedSize(voxels) : fileSize(voxels)) === start + (dim[1] * dim[2] * header.bitpix[0]) / 8;
  const lengths = dim
    .slice(1, dim[0] + 1)
    .map((length, axis) => (length === 0 && (axis > 2 || (axis === 2 && isFlat())) ? 1 : length));
  const [channels = 1] = channel === undefined ? [] : lengths.splice(3, 1);
  if (channel !== undefined && channel >= channels) {
    const problem = `the image has no channel ${channel}`;
    throw new InputError({ file, problem, remedy: `Set "channel" below ${channels}.` });
  }
  const size = sizeOf(file, lengths);
  const type = (Object.keys(DATATYPES) as VoxelType[]).find((name) => DATATYPES[name] === datatype[0]);
  if (!type) throw unsupported(file, `its voxels are colours, complex or of an unknown type (code ${datatype[0]})`);
  const layout = { size, type, bigEndian, layers: 1, interleaved: false };
  const skip = start + (channel ?? 0) * byteCount(layout);
  const [slope, intercept] = scaling.map((value) => (Number.isFinite(value) ? value : 0));
  const pieces = storedPieces([{ file: voxels, start: 0, compressed: isGzipped(voxels), skip }], layout);
  const extensionsEnd = Math.min(pair ? Infinity : start, MAX_EXTENSION_BYTES);
  const hasNames = !asImage && extensionsEnd > headerBytes + 4;
  const segmentNames = hasNames ? labelNamesIn(firstUnpackedBytes(pair?.header ?? file, extensionsEnd)) : [];
  const notes = new Notes(assume);
  if (segmentNames.length > 0) notes.corrected('nifti-names');
  return {
    file,
    grid: gridOfHeader(file, size, header, notes, warn),
    segmentNames,
    parts: pair && [pair.header, pair.voxels],
    notes,
    volumes: channels,
    scaling: slope === 0 || (slope === 1 && intercept === 0) ? undefined : { slope, intercept },
    pieces,
  };
}
