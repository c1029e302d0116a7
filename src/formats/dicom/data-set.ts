// One DICOM file's attributes by name. Nothing about the patient is among them.
import { readFileSync } from 'node:fs';
import { inflateRawSync } from 'node:zlib';
import dicomParser, { type DataSet } from 'dicom-parser';
import { onFile } from '../../base/files.js';
import { messageOf } from '../../base/input-error.js';
import { fileSize } from '../stored-voxels.js';
import { damaged, unsupported } from '../volume-file.js';
import { decoderOf, type Decode } from './character-sets.js';
import { hasPreamble } from './signature.js';

export const TAGS = {
  TransferSyntaxUID: 'x00020010',
  DirectoryRecordSequence: 'x00041220',
  SpecificCharacterSet: 'x00080005',
  ImageType: 'x00080008',
  SOPClassUID: 'x00080016',
  SOPInstanceUID: 'x00080018',
  Modality: 'x00080060',
  Manufacturer: 'x00080070',
  SeriesDescription: 'x0008103e',
  ManufacturerModelName: 'x00081090',
  SliceThickness: 'x00180050',
  SpacingBetweenSlices: 'x00180088',
  SoftwareVersions: 'x00181020',
  ImagerPixelSpacing: 'x00181164',
  SeriesInstanceUID: 'x0020000e',
  SeriesNumber: 'x00200011',
  ImagePositionPatient: 'x00200032',
  ImageOrientationPatient: 'x00200037',
  FrameOfReferenceUID: 'x00200052',
  PlanePositionSequence: 'x00209113',
  PlaneOrientationSequence: 'x00209116',
  ConcatenationUID: 'x00209161',
  InConcatenationTotalNumber: 'x00209163',
  SamplesPerPixel: 'x00280002',
  PhotometricInterpretation: 'x00280004',
  NumberOfFrames: 'x00280008',
  Rows: 'x00280010',
  Columns: 'x00280011',
  PixelSpacing: 'x00280030',
  BitsAllocated: 'x00280100',
  BitsStored: 'x00280101',
  HighBit: 'x00280102',
  PixelRepresentation: 'x00280103',
  PixelPaddingValue: 'x00280120',
  RescaleIntercept: 'x00281052',
  RescaleSlope: 'x00281053',
  PixelMeasuresSequence: 'x00289110',
  PixelValueTransformationSequence: 'x00289145',
  SegmentationType: 'x00620001',
  SegmentSequence: 'x00620002',
  SegmentNumber: 'x00620004',
  SegmentLabel: 'x00620005',
  SegmentIdentificationSequence: 'x0062000a',
  ReferencedSegmentNumber: 'x0062000b',
  MaximumFractionalValue: 'x0062000e',
  ReferencedFrameOfReferenceSequence: 'x30060010',
  StructureSetROISequence: 'x30060020',
  ROINumber: 'x30060022',
  ReferencedFrameOfReferenceUID: 'x30060024',
  ROIName: 'x30060026',
  ROIContourSequence: 'x30060039',
  ContourSequence: 'x30060040',
  ContourGeometricType: 'x30060042',
  ContourData: 'x30060050',
  ReferencedROINumber: 'x30060084',
  SharedFunctionalGroupsSequence: 'x52009229',
  PerFrameFunctionalGroupsSequence: 'x52009230',
  PixelData: 'x7fe00010',
} as const;
export type Keyword = keyof typeof TAGS;

export const SYNTAXES = {
  implicit: '1.2.840.10008.1.2',
  explicit: '1.2.840.10008.1.2.1',
  deflated: '1.2.840.10008.1.2.1.99',
  bigEndian: '1.2.840.10008.1.2.2',
};

/** Syntaxes that keep each frame in fragments of its own, and need no image codec. */
export const FRAME_SYNTAXES = { plain: '1.2.840.10008.1.2.1.98', deflated: '1.2.840.10008.1.2.8.1' };

const MAX_FILE_BYTES = 2 ** 30;
/** The offset of the value that gives the length of the rest of the meta header. */
const META_LENGTH_AT = 140;

/** A data set, or an item of one of its sequences. */
export class Attributes {
  private readonly decode: Decode;

  /** An item keeps the character set of what holds it, unless it names its own. */
  constructor(
    readonly file: string,
    readonly dataSet: DataSet,
    outer?: Decode,
  ) {
    const terms = dataSet.string(TAGS.SpecificCharacterSet);
    this.decode = (!terms && outer) || decoderOf(terms);
  }

  /** Whether its character set is one that the first release could not decode. */
  get hasNewCharacterSet(): boolean {
    return /IR (149|58)/.test(this.text('SpecificCharacterSet'));
  }

  has(keyword: Keyword): boolean {
    return TAGS[keyword] in this.dataSet.elements;
  }

  bytes(keyword: Keyword): Buffer {
    const { dataOffset = 0, length = 0 } = this.dataSet.elements[TAGS[keyword]] ?? {};
    return (this.dataSet.byteArray as Buffer).subarray(dataOffset, dataOffset + length);
  }

  /** Empty where the attribute is absent. */
  text(keyword: Keyword): string {
    return this.decode(this.bytes(keyword)).replaceAll('\0', '').trim();
  }

  /** The values of an attribute that holds numbers as text. */
  numbers(keyword: Keyword): number[] {
    const text = this.text(keyword);
    const values = text === '' ? [] : text.split('\\').map((value) => Number(value.replace(',', '.')));
    if (!values.every(Number.isFinite)) throw damaged(this.file, `its ${keyword} is not numbers`);
    return values;
  }

  /** The value of an attribute of 16 bits. */
  short(keyword: Keyword): number | undefined {
    return this.bytes(keyword).length >= 2 ? this.dataSet.uint16(TAGS[keyword]) : undefined;
  }

  items(keyword: Keyword): Attributes[] {
    const items = this.dataSet.elements[TAGS[keyword]]?.items ?? [];
    return items.flatMap(({ dataSet }) => (dataSet ? new Attributes(this.file, dataSet, this.decode) : []));
  }
}

export interface DicomFile {
  readonly syntax: string;
  readonly root: Attributes;
}

/** The parser throws text, errors, and objects that hold either. */
export function parsing<Result>(file: string, work: () => Result): Result {
  try {
    return work();
  } catch (thrown) {
    const cause = messageOf((thrown as { exception?: unknown }).exception ?? thrown).replace(/^dicomParser\S*\s*/, '');
    throw damaged(file, `it cannot be read as DICOM (${cause})`);
  }
}

function parse(bytes: Buffer): { syntax: string; dataSet: DataSet } {
  const bare = (data: Buffer, syntax: string): ReturnType<typeof parse> => ({
    syntax,
    dataSet: dicomParser.parseDicom(data, { TransferSyntaxUID: syntax }),
  });
  // Older planning systems write no meta header. Two capitals after the first tag are an explicit type.
  if (!hasPreamble(bytes)) {
    return bare(bytes, /^[A-Z]{2}$/.test(bytes.toString('latin1', 4, 6)) ? SYNTAXES.explicit : SYNTAXES.implicit);
  }
  const metaEnd = META_LENGTH_AT + 4 + bytes.readUInt32LE(META_LENGTH_AT);
  if (bytes.subarray(0, Math.min(metaEnd, 1024)).includes(SYNTAXES.deflated)) {
    return bare(inflateRawSync(bytes.subarray(metaEnd), { maxOutputLength: MAX_FILE_BYTES }), SYNTAXES.explicit);
  }
  const dataSet = dicomParser.parseDicom(bytes);
  return { syntax: dataSet.string(TAGS.TransferSyntaxUID) ?? '', dataSet };
}

/** Of a file that ends too soon, the parser often only warns, or says nothing. */
const isCutShort = ({ warnings, elements, byteArray }: DataSet): boolean =>
  warnings.some((warning) => /^eof (?!.*peeking)|missing sequence delimiter/.test(warning)) ||
  Object.values(elements).some(({ dataOffset, length }) => dataOffset + length > byteArray.length);

export function readDicom(file: string): DicomFile {
  if (fileSize(file) > MAX_FILE_BYTES) throw unsupported(file, 'this DICOM file exceeds the limit of 1 GB');
  const bytes = onFile(file, () => readFileSync(file));
  const { syntax, dataSet } = parsing(file, () => parse(bytes));
  if (isCutShort(dataSet)) throw damaged(file, 'it ends within one of its attributes');
  return { syntax, root: new Attributes(file, dataSet) };
}

/** CT, MR and PET, each also as many frames in one file. */
const SLICE_CLASSES = ['2', '2.1', '4', '4.1', '128', '130'].map((end) => `1.2.840.10008.5.1.4.1.1.${end}`);

/** Reports, plans, doses and the DICOMDIR are `other`. */
export function kindOf({ root }: DicomFile): 'image' | 'SEG' | 'RTSTRUCT' | 'other' {
  const modality = root.text('Modality');
  if (modality === 'SEG' || root.has('SegmentSequence')) return 'SEG';
  if (modality === 'RTSTRUCT' || root.has('StructureSetROISequence')) return 'RTSTRUCT';
  if (modality === 'RTDOSE') return 'other';
  // A slice that is cut short before its pixels has to be refused, not passed over.
  const sopClass = root.text('SOPClassUID');
  const isSlice = SLICE_CLASSES.includes(sopClass) || (modality === '' && !root.has('DirectoryRecordSequence'));
  return isSlice || root.has('PixelData') ? 'image' : 'other';
}
