import { AXES, type Grid, type Xyz } from '../../volume/grid.js';
import { axisOf, cross, dot, scaled } from '../../volume/orientation.js';
import { turned, vectorOf } from '../geometry.js';
import { VOXEL_TYPES, type VoxelType } from '../stored-voxels.js';
import { DATATYPES, FIELDS, VERSIONS, widthOf, type Field, type Header } from './header.js';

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
