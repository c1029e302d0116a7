// NRRD with an attached or a detached header, and 3D Slicer's segmentations in it.
import { AXES, perAxis, type Grid, type GridSize, type Xyz } from '../volume/grid.js';
import { axisOf, scaled } from '../volume/orientation.js';
import { gridOf, severalVolumes, sizeOf, vectorOf } from './geometry.js';
import { Notes } from './notes.js';
import type { VoxelType } from './stored-voxels.js';
import { dataFilesOf, headerLines, numbersIn, piecesIn, type Storage } from './text-header.js';
import { damaged, unsupported, type SegmentName, type VoxelFile } from './volume-file.js';

/** Each type's names in NRRD, the one that we write first. */
const TYPE_NAMES: Record<VoxelType, readonly string[]> = {
  uint8: ['uint8', 'uint8_t', 'uchar', 'unsigned char'],
  int8: ['int8', 'int8_t', 'signed char'],
  uint16: ['uint16', 'uint16_t', 'ushort', 'unsigned short', 'unsigned short int'],
  int16: ['int16', 'int16_t', 'short', 'short int', 'signed short', 'signed short int'],
  uint32: ['uint32', 'uint32_t', 'uint', 'unsigned int'],
  int32: ['int32', 'int32_t', 'int', 'signed int'],
  uint64: ['uint64', 'uint64_t', 'ulonglong', 'unsigned long long', 'unsigned long long int'],
  int64: ['int64', 'int64_t', 'longlong', 'long long', 'long long int', 'signed long long', 'signed long long int'],
  float32: ['float'],
  float64: ['double'],
};

const ENCODINGS = new Map<string, Storage['encoding']>([
  ['raw', 'raw'],
  ...['gzip', 'gz'].map((name) => [name, 'deflated'] as const),
  ...['ascii', 'text', 'txt'].map((name) => [name, 'text'] as const),
]);

const MM_PER_UNIT: readonly (readonly [RegExp, number])[] = [
  [/^(mm|millimet(er|re)s?|pixels?|\?*)$/, 1],
  [/^(m|met(er|re)s?)$/, 1000],
  [/^(cm|centimet(er|re)s?)$/, 10],
  [/^([uµμ]m|microns?|micromet(er|re)s?)$/, 1e-3],
  [/^(nm|nanomet(er|re)s?)$/, 1e-6],
];

interface Header {
  /** By name, in lower case and without spaces. */
  readonly fields: ReadonlyMap<string, string>;
  /** The `key:=value` lines. */
  readonly pairs: ReadonlyMap<string, string>;
  readonly listedFiles: readonly string[];
  readonly end: number;
}

function readHeader(file: string): Header {
  const header = {
    fields: new Map<string, string>(),
    pairs: new Map<string, string>(),
    listedFiles: [] as string[],
    end: 0,
  };
  for (const { text, end } of headerLines(file)) {
    if (header.end === 0 && !text.startsWith('NRRD000')) throw damaged(file, 'it does not start with a NRRD header');
    header.end = end;
    if (text === '') return header;
    const [, key, isPair, value] = /^([^#:][^:]*):(=?)(.*)$/s.exec(text) ?? [];
    if (/^LIST(\s|$)/.test(header.fields.get('datafile') ?? '')) header.listedFiles.push(text);
    else if (isPair) header.pairs.set(key, value);
    else if (key) header.fields.set(key.toLowerCase().replaceAll(' ', ''), value.trim());
  }
  if (!header.fields.has('datafile')) throw damaged(file, 'it ends within its header');
  return header;
}

function unitsMm(file: string, text = ''): number[] {
  return (text.match(/"[^"]*"|\S+/g) ?? []).map((quoted) => {
    const unit = quoted.replaceAll('"', '').toLowerCase();
    const known = MM_PER_UNIT.find(([names]) => names.test(unit));
    if (!known) throw unsupported(file, `its unit of length is "${unit}"`);
    return known[1];
  });
}

/** The grid of the file's axes `spatial`. A space that names no anatomy counts as LPS, as in ITK. */
function gridOfHeader(file: string, { fields }: Header, size: GridSize, spatial: readonly number[]): Grid {
  const space = fields.get('space')?.toLowerCase() ?? '';
  const signs = [/^(right-ant|ras)/.test(space) ? -1 : 1, /^(right-ant|left-ant|ras|las)/.test(space) ? -1 : 1, 1];
  const units = unitsMm(file, fields.get('spaceunits')?.split(/\s+/).slice(0, 3).join(' '));
  const inLps = (text = ''): Xyz => perAxis((row) => vectorOf(numbersIn(text))[row] * signs[row] * (units[row] ?? 1));
  const [directions, spacings] = [directionsIn(fields), numbersIn(fields.get('spacings'))];
  const steps = spatial.slice(0, 3).map((axis, i): Xyz => {
    if (directions[axis]?.startsWith('(')) return inLps(directions[axis]);
    const [unitMm = 1] = unitsMm(file, fields.get('units')?.match(/"[^"]*"/g)?.[axis]);
    return perAxis((row) => (row === i ? (spacings[axis] || 1) * unitMm : 0));
  });
  if (fields.has('spacedirections') || !fields.has('axismins'))
    return gridOf(file, size, steps, inLps(fields.get('spaceorigin')));
  // Older files give each axis's start, which is the first voxel's edge unless the axis is centred on nodes.
  const centrings = (fields.get('centerings') ?? fields.get('centers') ?? '').split(/\s+/);
  const starts = fields.get('axismins')?.split(/\s+/).map(Number) ?? [];
  const originMm = perAxis((row) => {
    const [start, step] = [starts[spatial[row]], spacings[spatial[row]] || 1];
    return Number.isFinite(start)
      ? (start / step + (centrings[spatial[row]] === 'node' ? 0 : 0.5)) * steps[row][row]
      : 0;
  });
  return gridOf(file, size, steps, originMm);
}

const directionsIn = (fields: Header['fields']): string[] =>
  fields.get('spacedirections')?.match(/\([^()]*\)|none/g) ?? [];

/**
 * As in Slicer, a segment without a Layer is in the layer of its index, and one without a LabelValue has the label 1.
 * Where a file has no layers, segments with a LabelValue can only mean its one volume.
 */
function segmentNamesIn({ pairs }: Header, hasLayers: boolean): SegmentName[] {
  const numbers = new Set([...pairs.keys()].flatMap((key) => /^Segment(\d+)_(?:ID|Name)$/.exec(key)?.[1] ?? []));
  return [...numbers].map((n) => ({
    name: pairs.get(`Segment${n}_Name`) ?? pairs.get(`Segment${n}_ID`) ?? '',
    layer: Number(pairs.get(`Segment${n}_Layer`) ?? (!hasLayers && pairs.has(`Segment${n}_LabelValue`) ? 0 : n)),
    label: Number(pairs.get(`Segment${n}_LabelValue`) ?? 1),
  }));
}

function storageOf(file: string, { fields, listedFiles, end }: Header): Storage {
  const [name = '', dataFile] = [fields.get('encoding')?.toLowerCase(), fields.get('datafile')];
  const encoding = ENCODINGS.get(name);
  if (!encoding) throw unsupported(file, `its encoding is "${name}"`);
  const startOf = (path: string): number => {
    let [start, lines] = [dataFile === undefined ? end : 0, Number(fields.get('lineskip') ?? 0)];
    for (const line of lines > 0 ? headerLines(path) : []) {
      if (line.end > start) [start, lines] = [line.end, lines - 1];
      if (lines <= 0) break;
    }
    return start;
  };
  const files = dataFile === undefined ? [file] : dataFilesOf(file, dataFile, listedFiles);
  return { files, encoding, startOf, skip: Number(fields.get('byteskip') ?? 0) };
}

export function openNrrd(file: string): VoxelFile {
  const header = readHeader(file);
  const { fields } = header;
  const lacking = ['type', 'sizes', 'encoding'].find((name) => !fields.has(name));
  if (lacking) throw damaged(file, `its header has no "${lacking}"`);
  const typeName = fields.get('type')?.toLowerCase() ?? '';
  const type = (Object.keys(TYPE_NAMES) as VoxelType[]).find((name) => TYPE_NAMES[name].includes(typeName));
  if (!type) throw unsupported(file, `its voxels are of type "${typeName}"`);

  const lengths = numbersIn(fields.get('sizes'));
  if (Number(fields.get('dimension')) !== lengths.length) throw damaged(file, 'its "dimension" and "sizes" disagree');
  const kinds = fields.get('kinds')?.toLowerCase().split(/\s+/) ?? [];
  const isSpatial = (axis: number): boolean =>
    directionsIn(fields)[axis] !== 'none' && ['domain', 'space', 'none', '???'].includes(kinds[axis] ?? 'domain');
  const spatial = [...lengths.keys()].filter(isSpatial);
  const stacked = [...lengths.keys()].filter((axis) => !isSpatial(axis) && lengths[axis] !== 1);
  const segmentNames = segmentNamesIn(header, stacked.length > 0);
  const notes = new Notes();
  if (segmentNamesIn(header, false).some(({ layer }, i) => layer !== segmentNames[i].layer))
    notes.corrected('slicer-layers');
  const isSegmentation = segmentNames.length > 0 || /\.seg\.n(rrd|hdr)$/i.test(file);
  const atAnEnd = (axis: number): boolean => axis === 0 || axis === lengths.length - 1;
  if (stacked.length > Number(isSegmentation) || !stacked.every(atAnEnd))
    throw severalVolumes(file, lengths.join(' × '));

  const size = sizeOf(
    file,
    spatial.map((axis) => lengths[axis]),
  );
  const [layers] = sizeOf(file, [lengths[stacked[0]] ?? 1]);
  const bigEndian = fields.get('endian')?.toLowerCase() === 'big';
  const storage = storageOf(file, header);
  return {
    file,
    grid: gridOfHeader(file, header, size, spatial),
    segmentNames,
    notes,
    parts: [...new Set([file, ...storage.files])],
    pieces: piecesIn(storage, { size, type, bigEndian, layers, interleaved: stacked[0] === 0 }),
  };
}

/** The bytes before the voxels of a little-endian NRRD file. */
export function nrrdHeader(grid: Grid, type: VoxelType, encoding: 'raw' | 'gzip'): Buffer {
  const vector = (values: readonly number[]): string => `(${values.join(',')})`;
  const steps = AXES.map((axis) => vector(scaled(axisOf(grid, axis), grid.spacingMm[axis])));
  const fields = {
    type: TYPE_NAMES[type][0],
    dimension: 3,
    space: 'left-posterior-superior',
    sizes: grid.size.join(' '),
    'space directions': steps.join(' '),
    kinds: 'domain domain domain',
    endian: 'little',
    encoding,
    'space origin': vector(grid.originMm),
  };
  const lines = Object.entries(fields).map(([name, value]) => `${name}: ${value}\n`);
  return Buffer.from(`NRRD0004\n${lines.join('')}\n`);
}
