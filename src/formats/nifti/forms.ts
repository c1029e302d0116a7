// A NIfTI header gives its geometry up to three times: as sform, as qform and as pixdim. Its patient space is RAS.
import { InputError, type Warn } from '../../base/input-error.js';
import { AXES, perAxis, type Grid, type GridSize, type Xyz } from '../../volume/grid.js';
import { placementOn } from '../../volume/lattice.js';
import { cross, dot, scaled } from '../../volume/orientation.js';
import { gridOf, turned, vectorOf } from '../geometry.js';
import type { Notes } from '../notes.js';
import type { Header } from './header.js';

const MM_PER_UNIT: Record<number, number | undefined> = { 1: 1000, 3: 0.001 };

function quaternionAxes({ qform, pixdim }: Header): Xyz[] {
  const squares = dot(vectorOf(qform), vectorOf(qform));
  const a = 1 - squares < 1e-7 ? 0 : Math.sqrt(1 - squares);
  const [b, c, d] = scaled(vectorOf(qform), a === 0 ? squares ** -0.5 : 1);
  const u: Xyz = [a * a + b * b - c * c - d * d, 2 * (b * c + a * d), 2 * (b * d - a * c)];
  const v: Xyz = [2 * (b * c - a * d), a * a + c * c - b * b - d * d, 2 * (c * d + a * b)];
  return [u, v, scaled(cross(u, v), pixdim[0] < 0 ? -1 : 1)];
}

function agreesWith(ofQform: () => Grid, ofSform: () => Grid): boolean {
  try {
    const grid = ofSform();
    const { order, signs, start, driftVoxels } = placementOn(ofQform(), grid);
    const matches = (axis: number): boolean => order[axis] === axis && (signs[axis] > 0 || grid.size[axis] === 1);
    // A quaternion of 32-bit floats is coarse near a half turn, which is where most scans lie.
    return driftVoxels < 0.25 && AXES.every((axis) => matches(axis) && start[axis] === 0);
  } catch {
    return false;
  }
}

const isNear = (a: number, b: number, tolerance: number): boolean => Math.abs(a / b - 1) <= tolerance;

const listed = (lengths: readonly number[]): string => lengths.map((length) => +length.toPrecision(5)).join(' × ');

/** The grid by each source that a header has. By `pixdim`, a form still gives the origin and the directions. */
interface Forms {
  readonly sform?: () => Grid;
  readonly qform?: () => Grid;
  readonly pixdim: () => Grid;
}

function formsOf(file: string, size: GridSize, header: Header): Forms {
  const { sform, qform, formCodes, units } = header;
  const unitMm = MM_PER_UNIT[units[0] & 7] ?? 1;
  const pixdim = perAxis((axis) => Math.abs(header.pixdim[axis + 1]) || (size[axis] === 1 ? 1 / unitMm : 0));
  const inLps = (steps: readonly Xyz[], origin: Xyz): Grid => {
    const convert = (vector: Xyz): Xyz => scaled(turned(vector), unitMm);
    const grid = gridOf(file, size, steps.map(convert), convert(origin));
    const exact = (axis: number): number =>
      isNear(pixdim[axis] * unitMm, grid.spacingMm[axis], 1e-4) ? pixdim[axis] * unitMm : grid.spacingMm[axis];
    return { ...grid, spacingMm: perAxis(exact) };
  };
  const bySpacing = (axes: readonly Xyz[]): Xyz[] => axes.map((axis, i) => scaled(axis, pixdim[i]));
  const [steps, origin] = [stepsOf(header), perAxis((row) => sform[4 * row + 3])];
  const ofQform = formCodes[0] > 0 ? () => inLps(bySpacing(quaternionAxes(header)), vectorOf(qform, 3)) : undefined;
  if (formCodes[1] <= 0 || isVoid(header, size)) {
    const plain = (): Grid =>
      inLps(bySpacing(AXES.map((axis) => turned(perAxis((row) => Number(row === axis))))), [0, 0, 0]);
    return { qform: ofQform, pixdim: ofQform ?? plain };
  }
  const directions = steps.map((step) => scaled(step, 1 / Math.hypot(...step)));
  return { sform: () => inLps(steps, origin), qform: ofQform, pixdim: () => inLps(bySpacing(directions), origin) };
}

const stepsOf = ({ sform }: Header): Xyz[] => AXES.map((axis) => perAxis((row) => sform[4 * row + axis]));

/** An sform that has a code, but whose axes span no volume. A flat image may lack its third axis. */
function isVoid(header: Header, size: GridSize): boolean {
  const [u, v, w] = stepsOf(header);
  const spanned = size[2] > 1 ? dot(cross(u, v), w) : Math.hypot(...cross(u, v));
  return spanned === 0 || !header.sform.every(Number.isFinite);
}

type Doubt = { readonly answer: keyof Forms; readonly reason: string };

/** Where a header contradicts itself, which of its sources is believed. */
function doubtOf(size: GridSize, header: Header, { sform, qform }: Forms): Doubt | undefined {
  if (header.formCodes[1] <= 0) return undefined;
  if (!sform) return { answer: qform ? 'qform' : 'pixdim', reason: "the header's sform is void" };
  if (qform)
    return agreesWith(qform, sform) ? undefined : { answer: 'sform', reason: "the header's qform and sform disagree" };
  const [lengths, pixdim] = [stepsOf(header).map((step) => Math.hypot(...step)), header.pixdim.slice(1).map(Math.abs)];
  if (AXES.every((axis) => size[axis] === 1 || !(pixdim[axis] > 0) || isNear(pixdim[axis], lengths[axis], 0.01)))
    return undefined;
  // Steps of exactly 1 are what a writer leaves that sets only directions. ITK always believes pixdim.
  const isUnit = lengths.every((length) => isNear(length, 1, 1e-4)) && pixdim.every((length) => length > 0);
  const reason = `the header's pixdim gives the spacing as ${listed(pixdim)}, and its sform as ${listed(lengths)}`;
  return { answer: isUnit ? 'pixdim' : 'sform', reason };
}

export function gridOfHeader(file: string, size: GridSize, header: Header, notes: Notes, warn: Warn): Grid {
  const forms = formsOf(file, size, header);
  const doubt = doubtOf(size, header, forms);
  if (!doubt) return (forms.sform ?? forms.qform ?? forms.pixdim)();
  const answer = notes.choose('nifti', doubt.answer, doubt.reason);
  const form = forms[answer];
  if (!form)
    throw new InputError({ file, problem: `its header has no ${answer} to use`, remedy: 'Leave out --assume nifti.' });
  const grid = form();
  if (answer === 'pixdim' && forms.sform) notes.corrected('nifti-pixdim');
  if (!notes.isAssumed('nifti'))
    warn(`${file}: ${doubt.reason}. The ${answer} is used; --assume nifti=… overrules that.`);
  return grid;
}
