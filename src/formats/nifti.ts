// NIfTI 1 and 2, after nifti1.h and nifti2.h. NIfTI's patient space is RAS.
import { constants, gunzipSync } from 'node:zlib';
import { InputError, messageOf, type Warn } from '../base/input-error.js';
import { AXES, perAxis, type Grid, type GridSize, type Xyz } from '../volume/grid.js';
import { placementOn } from '../volume/lattice.js';
import { axisOf, cross, dot, scaled } from '../volume/orientation.js';
import { gridOf, sizeOf, vectorOf } from './geometry.js';
import { byteCount, firstBytes, storedPieces, VOXEL_TYPES, type VoxelType } from './stored-voxels.js';
import { damaged, unsupported, type OpenOptions, type VoxelFile } from './volume-file.js';

type NumberType = 'Uint8' | 'Int16' | 'Int32' | 'BigInt64' | 'Float32' | 'Float64';
type Place = readonly [offset: number, type: NumberType];

/** Each field's count of numbers, and its place in a header of version 1 and of version 2. */
const FIELDS = {
  dim: [8, [40, 'Int16'], [16, 'BigInt64']],
  datatype: [1, [70, 'Int16'], [12, 'Int16']],
  bitpix: [1, [72, 'Int16'], [14, 'Int16']],
  pixdim: [4, [76, 'Float32'], [104, 'Float64']],
  voxOffset: [1, [108, 'Float32'], [168, 'BigInt64']],
  scaling: [2, [112, 'Float32'], [176, 'Float64']],
  units: [1, [123, 'Uint8'], [500, 'Int32']],
  formCodes: [2, [252, 'Int16'], [344, 'Int32']],
  qform: [6, [256, 'Float32'], [352, 'Float64']],
  sform: [12, [280, 'Float32'], [400, 'Float64']],
} as const satisfies Record<string, readonly [number, Place, Place]>;
type Field = keyof typeof FIELDS;
type Header = Readonly<Record<Field, readonly number[]>>;

export const NIFTI_ENDING = /\.nii(\.gz)?$/i;

const VERSIONS = [
  { version: 1, bytes: 348, magicAt: 344 },
  { version: 2, bytes: 540, magicAt: 4 },
] as const;

const DATATYPES: Record<VoxelType, number> = {
  uint8: 2,
  int16: 4,
  int32: 8,
  float32: 16,
  float64: 64,
  int8: 256,
  uint16: 512,
  uint32: 768,
  int64: 1024,
  uint64: 1280,
};
const MM_PER_UNIT: Record<number, number | undefined> = { 1: 1000, 3: 0.001 };

const widthOf = (type: NumberType): number => Number(/\d+/.exec(type)) / 8;

/** Turns RAS into LPS, and back. */
const turned = ([x, y, z]: readonly number[]): Xyz => [-x, -y, z];

function parseHeader(file: string, bytes: Buffer): { header: Header; headerBytes: number; bigEndian: boolean } {
  if (bytes.length < VERSIONS[0].bytes) throw damaged(file, 'it ends within its header');
  const found = VERSIONS.find(({ bytes: count }) => [bytes.readInt32LE(), bytes.readInt32BE()].includes(count));
  if (!found || bytes.length < found.bytes || !bytes.includes(`n+${found.version}`, found.magicAt)) {
    throw damaged(file, 'it does not start with a NIfTI header');
  }
  const bigEndian = bytes.readInt32BE() === found.bytes;
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const fields = Object.entries(FIELDS).map(([name, field]) => {
    const [offset, type] = field[found.version];
    const read = (i: number): number => Number(view[`get${type}`](offset + i * widthOf(type), !bigEndian));
    return [name, Array.from({ length: field[0] }, (_, i) => read(i))];
  });
  return { header: Object.fromEntries(fields) as Header, headerBytes: found.bytes, bigEndian };
}

function quaternionAxes({ qform, pixdim }: Header): Xyz[] {
  const squares = dot(vectorOf(qform), vectorOf(qform));
  const a = 1 - squares < 1e-7 ? 0 : Math.sqrt(1 - squares);
  const [b, c, d] = scaled(vectorOf(qform), a === 0 ? squares ** -0.5 : 1);
  const u: Xyz = [a * a + b * b - c * c - d * d, 2 * (b * c + a * d), 2 * (b * d - a * c)];
  const v: Xyz = [2 * (b * c - a * d), a * a + c * c - b * b - d * d, 2 * (c * d + a * b)];
  return [u, v, scaled(cross(u, v), pixdim[0] < 0 ? -1 : 1)];
}

function gridOfHeader(file: string, size: GridSize, header: Header, warn: Warn): Grid {
  const { sform, qform, formCodes, units } = header;
  const unitMm = MM_PER_UNIT[units[0] & 7] ?? 1;
  const pixdim = perAxis((axis) => Math.abs(header.pixdim[axis + 1]) || (size[axis] === 1 ? 1 / unitMm : 0));
  const inLps = (steps: readonly Xyz[], origin: Xyz): Grid => {
    const convert = (vector: Xyz): Xyz => scaled(turned(vector), unitMm);
    const grid = gridOf(file, size, steps.map(convert), convert(origin));
    const agrees = (axis: number): boolean => Math.abs((pixdim[axis] * unitMm) / grid.spacingMm[axis] - 1) <= 1e-4;
    return { ...grid, spacingMm: perAxis((axis) => (agrees(axis) ? pixdim[axis] * unitMm : grid.spacingMm[axis])) };
  };
  const bySpacing = (axes: readonly Xyz[]): Xyz[] => axes.map((axis, i) => scaled(axis, pixdim[i]));
  const ofQform = (): Grid => inLps(bySpacing(quaternionAxes(header)), vectorOf(qform, 3));
  const column = (i: number): Xyz => perAxis((row) => sform[4 * row + i]);
  const [hasQform, hasSform] = formCodes.map((code) => code > 0);
  if (!hasSform && hasQform) return ofQform();
  if (!hasSform) return inLps(bySpacing(AXES.map((axis) => turned(perAxis((row) => Number(row === axis))))), [0, 0, 0]);
  const grid = inLps(AXES.map(column), column(3));
  if (hasQform && !agreesWith(ofQform, grid))
    warn(`${file}: the header's qform and sform disagree. The sform is used.`);
  return grid;
}

function agreesWith(ofQform: () => Grid, grid: Grid): boolean {
  try {
    const { order, signs, start, driftVoxels } = placementOn(ofQform(), grid);
    const matches = (axis: number): boolean => order[axis] === axis && (signs[axis] > 0 || grid.size[axis] === 1);
    // A quaternion of 32-bit floats is coarse near a half turn, which is where most scans lie.
    return driftVoxels < 0.25 && AXES.every((axis) => matches(axis) && start[axis] === 0);
  } catch {
    return false;
  }
}

/** With `channel`, that volume of a 4D file. */
export function openNifti(file: string, { warn, channel }: OpenOptions): VoxelFile {
  let head = firstBytes(file, 4096);
  const compressed = head[0] === 0x1f && head[1] === 0x8b;
  try {
    if (compressed) head = gunzipSync(head, { finishFlush: constants.Z_SYNC_FLUSH });
  } catch (error) {
    throw damaged(file, `it cannot be unpacked (${messageOf(error)})`);
  }
  const { header, headerBytes, bigEndian } = parseHeader(file, head);
  const { dim, datatype, voxOffset, scaling } = header;
  if (dim[0] < 1 || dim[0] > 7) throw damaged(file, `its header claims ${dim[0]} axes`);
  const lengths = dim.slice(1, dim[0] + 1);
  const [channels = 1] = channel === undefined ? [] : lengths.splice(3, 1);
  if (channel !== undefined && channel >= channels) {
    const problem = `the image has no channel ${channel}`;
    throw new InputError({ file, problem, remedy: `Set "channel" below ${channels}.` });
  }
  const size = sizeOf(file, lengths);
  const type = (Object.keys(DATATYPES) as VoxelType[]).find((name) => DATATYPES[name] === datatype[0]);
  if (!type) throw unsupported(file, `its voxels are colours, complex or of an unknown type (code ${datatype[0]})`);
  const layout = { size, type, bigEndian, layers: 1, interleaved: false };
  const skip = Math.max(voxOffset[0], headerBytes + 4) + (channel ?? 0) * byteCount(layout);
  const [slope, intercept] = scaling.map((value) => (Number.isFinite(value) ? value : 0));
  return {
    file,
    grid: gridOfHeader(file, size, header, warn),
    volumes: channels,
    scaling: slope === 0 || (slope === 1 && intercept === 0) ? undefined : { slope, intercept },
    pieces: storedPieces([{ file, start: 0, compressed, skip }], layout),
  };
}

/** The b, c and d of the unit quaternion of a rotation, given by its columns. */
function quaternionOf([u, v, w]: readonly Xyz[]): Xyz {
  // Four times the products of the quaternion's parts. The row with the largest square is the most exact.
  const products = [
    [1 + u[0] + v[1] + w[2], v[2] - w[1], w[0] - u[2], u[1] - v[0]],
    [v[2] - w[1], 1 + u[0] - v[1] - w[2], u[1] + v[0], w[0] + u[2]],
    [w[0] - u[2], u[1] + v[0], 1 - u[0] + v[1] - w[2], v[2] + w[1]],
    [u[1] - v[0], w[0] + u[2], v[2] + w[1], 1 - u[0] - v[1] + w[2]],
  ];
  const squares = products.map((row, i) => row[i]);
  const row = products[squares.indexOf(Math.max(...squares))];
  return scaled(vectorOf(row, 1), (row[0] < 0 ? -1 : 1) / Math.hypot(...row));
}

/** The bytes before the voxels of a little-endian NIfTI-1 file, with the grid in both forms. */
export function niftiHeader(grid: Grid, type: VoxelType): Buffer {
  const [u, v, w] = AXES.map((axis) => turned(axisOf(grid, axis)));
  const [origin, handedness] = [turned(grid.originMm), Math.sign(dot(cross(u, v), w))];
  const bytes = Buffer.alloc(VERSIONS[0].bytes + 4);
  const header: Header = {
    dim: [3, ...grid.size, 1, 1, 1, 1],
    datatype: [DATATYPES[type]],
    bitpix: [8 * VOXEL_TYPES[type].BYTES_PER_ELEMENT],
    pixdim: [handedness, ...grid.spacingMm],
    voxOffset: [bytes.length],
    scaling: [1, 0],
    units: [2],
    formCodes: [1, 1],
    qform: [...quaternionOf([u, v, scaled(w, handedness)]), ...origin],
    sform: AXES.flatMap((row) => [...[u, v, w].map((axis, i) => axis[row] * grid.spacingMm[i]), origin[row]]),
  };
  const view = new DataView(bytes.buffer);
  for (const name of Object.keys(FIELDS) as Field[]) {
    const [offset, numberType] = FIELDS[name][1];
    header[name].forEach((value, i) => view[`set${numberType}`](offset + i * widthOf(numberType), value, true));
  }
  bytes.writeInt32LE(VERSIONS[0].bytes);
  bytes.write('n+1', VERSIONS[0].magicAt);
  return bytes;
}
