// Where the frames of a DICOM file lie, and how their pixels are stored.
import type { Xyz } from '../../volume/grid.js';
import { cross, dot, scaled } from '../../volume/orientation.js';
import { sizeOf, vectorOf } from '../geometry.js';
import { damaged, unsupported } from '../volume-file.js';
import { SYNTAXES, type Attributes, type DicomFile, type Keyword } from './data-set.js';

export interface PixelFormat {
  readonly syntax: string;
  readonly columns: number;
  readonly rows: number;
  readonly bitsAllocated: number;
  readonly bitsStored: number;
  readonly signed: boolean;
}

export interface Frame {
  readonly file: string;
  /** Its place in the file, from 0. */
  readonly index: number;
  /** The centre of its first pixel in LPS. A radiograph or a screenshot has none. */
  readonly positionMm?: Xyz;
  /** The steps from one column, and from one row, to the next. */
  readonly stepsMm: readonly [Xyz, Xyz];
  /** What the header says of the distance to the next slice; 0 for nothing. Neither is always right. */
  readonly statedSpacingMm: number;
  readonly thicknessMm: number;
  /** Equal for frames whose values are stored alike. */
  readonly type: string;
  readonly slope: number;
  readonly intercept: number;
  /** In a SEG, the number of the segment that it shows. */
  readonly segment?: number;
}

/** Whether frames stand in fragments, as they do in every compressed syntax. */
export const isEncapsulated = (syntax: string): boolean => !Object.values(SYNTAXES).includes(syntax);

export const frameCount = (root: Attributes): number => root.numbers('NumberOfFrames').at(0) ?? 1;

export function requirePixels(root: Attributes): void {
  if (!root.has('PixelData')) throw damaged(root.file, 'it ends before its pixels');
}

/** Refuses what cannot be decoded, and a header that claims more pixels than the file has. */
export function pixelFormatOf({ syntax, root }: DicomFile): PixelFormat {
  const { file } = root;
  requirePixels(root);
  const [columns, rows, count] = [root.short('Columns') ?? 0, root.short('Rows') ?? 0, frameCount(root)];
  sizeOf(file, [columns, rows]);
  if ((root.short('SamplesPerPixel') ?? 1) !== 1) throw unsupported(file, 'this is a colour image');
  if (root.text('ImageType').includes('MOSAIC')) throw unsupported(file, 'its slices are tiled as a mosaic');
  const bitsAllocated = root.short('BitsAllocated') ?? 0;
  const bitsStored = root.short('BitsStored') ?? bitsAllocated;
  if (![1, 8, 16, 32].includes(bitsAllocated) || bitsStored < 1 || bitsStored > bitsAllocated) {
    throw unsupported(file, `its pixels have ${bitsStored} of ${bitsAllocated} bits`);
  }
  // However well it is compressed, a frame takes the 8 bytes that announce it.
  const frameBytes = isEncapsulated(syntax) ? 8 : (columns * rows * bitsAllocated) / 8;
  if (!Number.isInteger(count) || count < 1 || count * frameBytes > root.bytes('PixelData').length) {
    throw damaged(file, `the header claims ${columns} × ${rows} × ${count} voxels, more data than the file can hold`);
  }
  return { syntax, columns, rows, bitsAllocated, bitsStored, signed: root.short('PixelRepresentation') === 1 };
}

/**
 * The bits from one frame of single bits to the next, if the data is as long as frames that are each padded to one or
 * two whole bytes. `isAlsoPacked` if frames without padding would be as long.
 */
export function paddedFrameBits(
  { root }: DicomFile,
  format: PixelFormat,
): { bits: number; isAlsoPacked: boolean } | undefined {
  const [pixels, count] = [format.columns * format.rows, frameCount(root)];
  if (format.bitsAllocated !== 1 || count === 1 || isEncapsulated(format.syntax)) return undefined;
  const roundedUp = (bits: number, unit: number): number => unit * Math.ceil(bits / unit);
  const fits = (bits: number): boolean =>
    roundedUp(count * bits, 16) === roundedUp(8 * root.bytes('PixelData').length, 16);
  const bits = [8, 16].map((unit) => roundedUp(pixels, unit)).find(fits);
  return bits === undefined || bits === pixels ? undefined : { bits, isAlsoPacked: fits(pixels) };
}

/** `groups` are the functional groups of the frame, then those that all frames share. */
function frameOf(root: Attributes, groups: readonly Attributes[], index: number): Frame {
  const { file } = root;
  const holder = (sequence: Keyword, keyword: Keyword): Attributes =>
    groups.flatMap((group) => group.items(sequence)).find((item) => item.has(keyword)) ?? root;
  const numbers = (sequence: Keyword, keyword: Keyword, count: number): number[] | undefined => {
    const values = holder(sequence, keyword).numbers(keyword);
    if (values.length > 0 && values.length < count) throw damaged(file, `its ${keyword} lacks numbers`);
    return values.length > 0 ? values : undefined;
  };
  const measure = (keyword: Keyword, count = 1): number[] | undefined =>
    numbers('PixelMeasuresSequence', keyword, count);
  const rescale = (keyword: Keyword): number | undefined =>
    numbers('PixelValueTransformationSequence', keyword, 1)?.[0];

  const position = numbers('PlanePositionSequence', 'ImagePositionPatient', 3);
  const orientation = numbers('PlaneOrientationSequence', 'ImageOrientationPatient', 6);
  const spacing = measure('PixelSpacing', 2) ?? measure('ImagerPixelSpacing', 2);
  if (position && !(orientation && spacing)) throw damaged(file, 'it has a position, but no orientation or spacing');
  // DICOM gives the distance between rows first.
  const [rowMm, columnMm] = spacing ?? [1, 1];
  const step = (from: number, mm: number): Xyz => {
    const direction = vectorOf(orientation ?? [1, 0, 0, 0, 1, 0], from);
    return scaled(direction, mm / Math.hypot(...direction));
  };
  const stepsMm = [step(0, columnMm), step(3, rowMm)] as const;
  if (!(Math.hypot(...cross(...stepsMm)) > 0)) throw damaged(file, 'its orientation or its pixel spacing is 0');
  return {
    file,
    index,
    positionMm: position && vectorOf(position),
    stepsMm,
    statedSpacingMm: Math.abs(measure('SpacingBetweenSlices')?.[0] ?? 0),
    thicknessMm: Math.abs(measure('SliceThickness')?.[0] ?? 0),
    type: `${root.short('BitsAllocated')} ${root.short('PixelRepresentation')}`,
    slope: rescale('RescaleSlope') || 1,
    intercept: rescale('RescaleIntercept') ?? 0,
    segment: holder('SegmentIdentificationSequence', 'ReferencedSegmentNumber').short('ReferencedSegmentNumber'),
  };
}

export function framesOf({ root }: DicomFile): Frame[] {
  const [shared, own] = [root.items('SharedFunctionalGroupsSequence'), root.items('PerFrameFunctionalGroupsSequence')];
  const count = frameCount(root);
  if (own.length === 0 && count === 1) return [frameOf(root, shared, 0)];
  if (own.length === 0) throw unsupported(root.file, 'it has several frames without a position for each');
  if (own.length !== count) throw damaged(root.file, `it describes ${own.length} frames, and claims ${count}`);
  return own.map((groups, index) => frameOf(root, [groups, ...shared], index));
}

export function normalOf({ stepsMm }: Frame): Xyz {
  const normal = cross(...stepsMm);
  return scaled(normal, 1 / Math.hypot(...normal));
}

/** A frame's position along a normal. */
export const heightMm = ({ positionMm = [0, 0, 0] }: Frame, normal: Xyz): number => dot(positionMm, normal);

/** Whether two frames have the same orientation and pixel spacing, but for rounding. */
export const areParallel = (a: Frame, b: Frame): boolean =>
  a.stepsMm.every((step, i) => step.every((mm, row) => Math.abs(mm - b.stepsMm[i][row]) <= 5e-4 * Math.hypot(...step)));
