// The rules that the geometry of every format has to meet.
import { InputError } from '../base/input-error.js';
import { AXES, perAxis, voxelsIn, type Grid, type GridSize, type Xyz } from '../volume/grid.js';
import { cross, directionOf, dot, scaled } from '../volume/orientation.js';
import { damaged } from './volume-file.js';

const MAX_VOXELS = 2 ** 30;
const MAX_SHEAR_DEGREES = 1;
/** From a picometre to a kilometre: what lies outside is damage. */
const SPACING_RANGE_MM = [1e-9, 1e6];

export function requireSizeWithinLimit(file: string, size: GridSize, subject = 'the header claims a grid of'): void {
  if (voxelsIn(size) <= MAX_VOXELS) return;
  const problem = `${subject} ${size.join(' × ')} voxels, which exceeds the limit of 2³⁰`;
  throw new InputError({ file, problem, remedy: 'If its header is right, crop the volume.' });
}

/** A grid's size from the lengths of a file's axes. Missing axes have length 1, and so must those after the third. */
export function sizeOf(file: string, lengths: readonly number[]): GridSize {
  if (lengths.length === 0 || !lengths.every((length) => Number.isInteger(length) && length > 0)) {
    throw damaged(file, `its header gives the size as "${lengths.join(' × ')}"`);
  }
  if (lengths.slice(3).some((length) => length > 1)) throw severalVolumes(file, lengths.join(' × '));
  const size = perAxis((axis) => lengths[axis] ?? 1);
  requireSizeWithinLimit(file, size);
  return size;
}

export const severalVolumes = (file: string, found: string): InputError =>
  new InputError({
    file,
    problem: `this is a time series or has several channels (${found})`,
    remedy:
      'Save the one 3D volume that you mean as a file of its own. Of a 4D NIfTI image, a suite\'s "channel" picks one.',
  });

/** Three numbers from a header's list, which a 2D file leaves short. */
export const vectorOf = (values: readonly number[], from = 0): Xyz => perAxis((i) => values[from + i] ?? 0);

/** Turns RAS into LPS, and back. */
export const turned = ([x, y, z]: readonly number[]): Xyz => [-x, -y, z];

/** A grid from each axis's step and the first voxel's centre, in LPS and mm. A flat file may lack its last axis. */
export function gridOf(file: string, size: GridSize, stepsMm: readonly (Xyz | undefined)[], originMm: Xyz): Grid {
  const [u = [1, 0, 0], v = [0, 1, 0], given] = stepsMm;
  const normal = cross(u, v);
  const lacksThird = !given || (size[2] === 1 && !(Math.hypot(...given) > 0));
  const steps: Xyz[] = [u, v, lacksThird ? scaled(normal, 1 / Math.hypot(...normal)) : given];
  const spacingMm = perAxis((axis) => Math.hypot(...steps[axis]));
  if (!spacingMm.every((mm) => mm >= SPACING_RANGE_MM[0] && mm <= SPACING_RANGE_MM[1])) {
    throw damaged(file, `its header gives the spacing as ${spacingMm.join(' × ')} mm`);
  }
  if (!originMm.every((mm) => Math.abs(mm) < 1e9))
    throw damaged(file, `its header gives the origin as ${originMm.join(', ')}`);
  const axes = AXES.map((axis) => perAxis((row) => steps[axis][row] / spacingMm[axis] + 0));
  const cosine = Math.max(...AXES.map((axis) => Math.abs(dot(axes[axis], axes[(axis + 1) % 3]))));
  const shearDegrees = (Math.asin(Math.min(cosine, 1)) * 180) / Math.PI;
  if (shearDegrees > MAX_SHEAR_DEGREES + 1e-4) {
    const problem = `the grid is sheared, as by a gantry tilt: its axes miss a right angle by ${shearDegrees.toFixed(1)}°`;
    throw new InputError({ file, problem, remedy: `Resample it to axes within ${MAX_SHEAR_DEGREES}° of square.` });
  }
  return { size, spacingMm, originMm: scaled(originMm, 1), direction: directionOf(axes) };
}

/** A grid in one line, for messages. */
export function describeGrid({ size, spacingMm, originMm, direction }: Grid): string {
  const list = (values: readonly number[], joint: string): string =>
    values.map((value) => +value.toFixed(4)).join(joint);
  const place = `origin (${list(originMm, ', ')}), direction (${list(direction, ' ')})`;
  return `size ${size.join(' × ')}, spacing ${list(spacingMm, ' × ')} mm, ${place}`;
}
