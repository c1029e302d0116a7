// Writes DICOM series, SEG and RTSTRUCT files from the standard's own tag numbers.
import { deflateRawSync } from 'node:zlib';
import { pointOf, type Grid } from '../../src/volume/grid.js';
import { bytesOf, type Volume } from './volume-files.js';

export const SYNTAX = {
  implicit: '1.2.840.10008.1.2',
  explicit: '1.2.840.10008.1.2.1',
  deflated: '1.2.840.10008.1.2.1.99',
  bigEndian: '1.2.840.10008.1.2.2',
  rle: '1.2.840.10008.1.2.5',
  jpegLossless: '1.2.840.10008.1.2.4.70',
};

/** By tag: the type, then the values, the items of a sequence, or the fragments of compressed pixels. */
export type Tags = { [tag: string]: [string, ...(string | number | Buffer | Tags)[]] | undefined };

function encode(tags: Tags, syntax: string): Buffer {
  const bigEndian = syntax === SYNTAX.bigEndian;
  const shorts = (...values: number[]) => bytesOf(values, { type: 'Uint16', bigEndian });
  const long = (value: number) => bytesOf([value], { type: 'Uint32', bigEndian });
  const item = (bytes: Buffer) => Buffer.concat([shorts(0xfffe, 0xe000), long(bytes.length), bytes]);
  const contentOf = (type: string, values: unknown[]) => {
    if (type === 'US') return shorts(...(values as number[]));
    if (type === 'UL') return long(values[0] as number);
    if (type === 'OW') return values[0] as Buffer;
    if (type === 'SQ') return Buffer.concat(values.map((one) => item(encode(one as Tags, syntax))));
    if (type === 'OB') return Buffer.concat([Buffer.alloc(0), ...(values as Buffer[])].map(item));
    return even(Buffer.from(values.join('\\')), type === 'UI' ? 0 : 32);
  };
  const elements = Object.keys(tags)
    .sort()
    .flatMap((tag) => {
      if (!tags[tag]) return [];
      const [type, ...values] = tags[tag];
      const [content, isOpen] = [contentOf(type, values), type === 'SQ' || type === 'OB'];
      const length = long(isOpen ? 0xffffffff : content.length);
      const explicit = [
        Buffer.from(type),
        ...(isOpen || type === 'OW' ? [shorts(0), length] : [shorts(content.length)]),
      ];
      const start = shorts(...tag.split(',').map((half) => parseInt(half, 16)));
      const end = isOpen ? [shorts(0xfffe, 0xe0dd), long(0)] : [];
      return [start, ...(syntax === SYNTAX.implicit ? [length] : explicit), content, ...end];
    });
  return Buffer.concat(elements);
}

export const even = (bytes: Buffer, filler = 0) => Buffer.concat([bytes, Buffer.alloc(bytes.length % 2, filler)]);

export function dicom(tags: Tags, syntax = SYNTAX.explicit, hasMeta = true) {
  const body = encode({ '0008,0005': ['CS', 'ISO_IR 192'], '0010,0010': ['PN', 'Secret^Name'], ...tags }, syntax);
  if (!hasMeta) return body;
  const meta = encode({ '0002,0010': ['UI', syntax] }, SYNTAX.explicit);
  const length = encode({ '0002,0000': ['UL', meta.length] }, SYNTAX.explicit);
  const stored = syntax === SYNTAX.deflated ? deflateRawSync(body) : body;
  return Buffer.concat([Buffer.alloc(128), Buffer.from('DICM'), length, meta, stored]);
}

/** Annex G with literal runs only: a segment of high bytes, and one of low bytes. */
function rle(values: number[]) {
  const [high, low] = [8, 0].map((shift) => even(Buffer.from(values.flatMap((value) => [0, (value >> shift) & 255]))));
  const header = bytesOf([2, 64, 64 + high.length, ...Array(13).fill(0)], { type: 'Uint32' });
  return Buffer.concat([header, high, low]);
}

/** T.81, process 14 with the first predictor. Each of the 17 sizes of a difference has a code of 5 bits. */
function losslessJpeg(values: number[], columns: number) {
  const binary = (value: number, digits: number) => (digits > 0 ? value.toString(2).padStart(digits, '0') : '');
  const codes = values.map((value, i) => {
    const predicted = i === 0 ? 2 ** 15 : values[i % columns === 0 ? i - columns : i - 1];
    const difference = ((value - predicted) << 16) >> 16;
    const size = 32 - Math.clz32(Math.abs(difference));
    return binary(size, 5) + binary(difference < 0 ? difference + 2 ** size - 1 : difference, size % 16);
  });
  const bytes = `${codes.join('')}1111111`.match(/.{8}/g)!.map((bits) => parseInt(bits, 2));
  const marker = (code: number, ...content: number[]) => [0xff, code, 0, content.length + 2, ...content];
  const lengths = Array.from({ length: 16 }, (_, i) => (i === 4 ? 17 : 0));
  const stream = [
    [0xff, 0xd8],
    marker(0xc3, 16, 0, values.length / columns, 0, columns, 1, 1, 0x11, 0),
    marker(0xc4, 0, ...lengths, ...Array(17).keys()),
    marker(0xda, 1, 1, 0, 1, 0, 0),
    bytes.flatMap((byte) => (byte === 0xff ? [byte, 0] : byte)),
    [0xff, 0xd9],
  ];
  return even(Buffer.from(stream.flat()));
}

function pixelsOf(frames: number[][], columns: number, syntax: string): Tags[string] {
  if (syntax === SYNTAX.rle) return ['OB', ...frames.map(rle)];
  if (syntax === SYNTAX.jpegLossless) return ['OB', ...frames.map((frame) => losslessJpeg(frame, columns))];
  return ['OW', bytesOf(frames.flat(), { type: 'Int16', bigEndian: syntax === SYNTAX.bigEndian })];
}

const decimals = (values: readonly number[]): Tags[string] => ['DS', ...values.map((value) => +value.toFixed(6))];

const sliceOf = ({ grid: { size }, values }: Volume, z: number) =>
  values.slice(z * size[0] * size[1], (z + 1) * size[0] * size[1]);

const position = (grid: Grid, z: number): Tags => ({ '0020,0032': decimals(pointOf([0, 0, z], grid)) });
const orientation = ({ direction: d }: Grid): Tags => ({ '0020,0037': decimals([d[0], d[3], d[6], d[1], d[4], d[7]]) });
const spacing = ({ spacingMm }: Grid): Tags => ({ '0028,0030': decimals([spacingMm[1], spacingMm[0]]) });

const pixelModule = ({ size }: Grid, bits: number): Tags => ({
  '0028,0002': ['US', 1],
  '0028,0010': ['US', size[1]],
  '0028,0011': ['US', size[0]],
  '0028,0100': ['US', bits],
  '0028,0101': ['US', bits],
  '0028,0103': ['US', Number(bits === 16)],
});

interface SeriesOptions {
  folder?: string;
  syntax?: string;
  hasMeta?: boolean;
  /** Further tags of a slice, or null to leave it out. */
  tags?: (z: number) => Tags | null;
}

/** A CT's files. Neither their names nor their instance numbers follow the order of the slices. */
export function series(volume: Volume, { folder = 'ct', syntax = SYNTAX.explicit, hasMeta, tags }: SeriesOptions = {}) {
  const { grid } = volume;
  const files = Array.from({ length: grid.size[2] }, (_, z) => {
    const [own, number] = [tags ? tags(z) : {}, (z * 37) % 101];
    const all: Tags = {
      '0008,0016': ['UI', '1.2.840.10008.5.1.4.1.1.2'],
      '0008,0018': ['UI', `2.25.1.${z}`],
      '0008,0060': ['CS', 'CT'],
      '0018,0050': ['DS', 9],
      '0020,000e': ['UI', '2.25.1'],
      '0020,0013': ['IS', number],
      ...{ ...position(grid, z), ...orientation(grid), ...spacing(grid), ...pixelModule(grid, 16) },
      '7fe0,0010': pixelsOf([sliceOf(volume, z)], grid.size[0], syntax),
      ...own,
    };
    return own ? [[`${folder}/IM${number}`, dicom(all, syntax, hasMeta)] as const] : [];
  });
  return Object.fromEntries(files.flat());
}

function functionalGroups(grid: Grid, frames: { z: number; segment?: number }[], measures: Tags): Tags {
  const own = frames.map(({ z, segment }): Tags => ({
    '0020,9113': ['SQ', position(grid, z)],
    '0062,000a': segment ? ['SQ', { '0062,000b': ['US', segment] }] : undefined,
  }));
  return {
    '0028,0008': ['IS', frames.length],
    '5200,9229': [
      'SQ',
      { '0020,9116': ['SQ', orientation(grid)], '0028,9110': ['SQ', { ...spacing(grid), ...measures }] },
    ],
    '5200,9230': ['SQ', ...own],
  };
}

/** A whole scan in one file, last slice first. */
export function enhanced(volume: Volume, syntax = SYNTAX.explicit, tags: Tags = {}) {
  const { grid } = volume;
  const frames = Array.from({ length: grid.size[2] }, (_, z) => ({ z })).reverse();
  const slices = frames.map(({ z }) => sliceOf(volume, z));
  const pixels = pixelsOf(slices, grid.size[0], syntax);
  return dicom(
    { ...pixelModule(grid, 16), ...functionalGroups(grid, frames, {}), '7fe0,0010': pixels, ...tags },
    syntax,
  );
}

interface SegOptions {
  type?: 'BINARY' | 'FRACTIONAL' | 'LABELMAP';
  /** The spacing between slices that the header states; 0 for none. */
  statedMm?: number;
  thicknessMm?: number;
  syntax?: string;
  tags?: Tags;
  /** The pixel data of some frames, where it is not stored as usual. */
  pixels?: (frames: number[][]) => Tags[string];
}

export function packedBits(values: number[]) {
  const bits = Buffer.alloc(Math.ceil(values.length / 8));
  values.forEach((value, i) => (bits[i >> 3] |= Number(value > 0) << (i % 8)));
  return bits;
}

/** Only frames with foreground, last slice first. A label map takes its values from the first segment. */
export function seg(
  segments: Record<string, Volume>,
  { type = 'BINARY', statedMm, thicknessMm, syntax, tags: more, pixels }: SegOptions = {},
) {
  const volumes = Object.values(segments).slice(0, type === 'LABELMAP' ? 1 : undefined);
  const [{ grid }] = volumes;
  const frames = volumes
    .flatMap((volume, i) =>
      Array.from({ length: grid.size[2] }, (_, z) => ({
        z,
        segment: type === 'LABELMAP' ? 0 : i + 1,
        values: sliceOf(volume, z),
      })),
    )
    .filter(({ values }) => values.some(Boolean))
    .reverse();
  const values = frames.flatMap((frame) => frame.values);
  const names = Object.keys(segments).map((name, i): Tags => ({
    '0062,0004': ['US', i + 1],
    '0062,0005': ['LO', name],
  }));
  const tags: Tags = {
    '0008,0060': ['CS', 'SEG'],
    ...pixelModule(grid, type === 'BINARY' ? 1 : 8),
    ...functionalGroups(grid, frames, {
      '0018,0088': statedMm === 0 ? undefined : ['DS', statedMm ?? grid.spacingMm[2]],
      ...(thicknessMm && { '0018,0050': ['DS', thicknessMm] }),
    }),
    '0062,0001': ['CS', type],
    '0062,0002': ['SQ', ...names],
    '0062,000e': type === 'FRACTIONAL' ? ['US', 200] : undefined,
    '7fe0,0010': pixels?.(frames.map((frame) => frame.values)) ?? [
      'OW',
      even(type === 'BINARY' ? packedBits(values) : Buffer.from(values)),
    ],
    ...more,
  };
  return dicom(tags, syntax);
}

interface RtStructOptions {
  syntax?: string;
  hasMeta?: boolean;
  tags?: Tags;
  /** The geometric type of a structure's contour. */
  type?: (index: number) => string;
}

/** Each structure's contours, as corners in fractional voxels of a grid. One corner alone is a point. */
export function rtstruct(
  grid: Grid,
  structures: Record<string, number[][][]>,
  { syntax = SYNTAX.implicit, hasMeta = true, tags: more, type }: RtStructOptions = {},
) {
  const contour = (corners: number[][], index: number): Tags => ({
    '3006,0042': ['CS', type?.(index) ?? (corners.length > 1 ? 'CLOSED_PLANAR' : 'POINT')],
    '3006,0050': decimals(corners.flatMap(([x, y, z]) => pointOf([x, y, z], grid))),
  });
  const names = Object.keys(structures).map((name, i): Tags => ({
    '3006,0022': ['IS', i + 1],
    '3006,0026': ['LO', name],
  }));
  const drawn = Object.values(structures).map((contours, i): Tags => ({
    '3006,0040': ['SQ', ...contours.map(contour)],
    '3006,0084': ['IS', i + 1],
  }));
  const tags: Tags = {
    '0008,0060': ['CS', 'RTSTRUCT'],
    '3006,0020': ['SQ', ...names],
    '3006,0039': ['SQ', ...drawn.reverse()],
    ...more,
  };
  return dicom(tags, syntax, hasMeta);
}

/** The contours around a box of voxels, one on each slice. */
export const boxContours = ([x0, y0, z0]: number[], [x1, y1, z1]: number[]) =>
  Array.from({ length: z1 - z0 + 1 }, (_, i) => [
    [x0 - 0.5, y0 - 0.5, z0 + i],
    [x1 + 0.5, y0 - 0.5, z0 + i],
    [x1 + 0.5, y1 + 0.5, z0 + i],
    [x0 - 0.5, y1 + 0.5, z0 + i],
  ]);
