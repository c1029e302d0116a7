// Which slices of an image the planes of an RTSTRUCT's contours belong to.
import { InputError, type Warn } from '../../base/input-error.js';
import { boxAround, joinBoxes, wholeBox } from '../../volume/box.js';
import { AXES, perAxis, pointOf, voxelOf, type Axis, type Grid, type PointLpsMm } from '../../volume/grid.js';
import { gridOfBox, MAX_DRIFT_VOXELS, SILENT_DRIFT_VOXELS } from '../../volume/lattice.js';
import { inLpsOrder, reordered } from '../../volume/orientation.js';
import { requireSizeWithinLimit } from '../geometry.js';
import { gapsBetween, least, slicingOf } from './planes.js';

export type Contour = readonly PointLpsMm[];

/** The contours at one height, which is a fractional slice of some grid. */
export interface Plane {
  readonly slice: number;
  readonly contours: Contour[];
}

const SAME_PLANE_SLICES = 0.1;
/** Two planes alone that lie farther apart than this are two objects, and no thick slices. */
const THICKEST_SLICE_MM = 10;
/** A gap of more than this many times a structure's smallest lacks a plane. */
const LONGEST_GAP = 1.9;

const notOnSlices = (file: string, how: string): InputError =>
  new InputError({
    file,
    problem: `its contours do not lie on the slices of the image: ${how}`,
    remedy: 'Give the scan that they were drawn on, with --image.',
  });

/** The image's grid, with the axis across the contours last. Its order in the file has no say. */
export function acrossContours(file: string, contours: readonly Contour[], image: Grid): Grid {
  const grid = inLpsOrder(image);
  const thickness = [0, 0, 0];
  for (const contour of contours) {
    const { size } = boxAround(contour.map((point) => voxelOf(point, grid)));
    for (const axis of AXES) thickness[axis] = Math.max(thickness[axis], size[axis] - 1);
  }
  const across = thickness.lastIndexOf(Math.min(...thickness)) as Axis;
  if (thickness[across] > 2 * MAX_DRIFT_VOXELS) throw notOnSlices(file, 'they are tilted against them');
  return reordered(grid, [...AXES.filter((axis) => axis !== across), across], [false, false, false]);
}

/** A structure's contours by plane, in rising order. */
export function planesOf(contours: readonly Contour[], grid: Grid): Plane[] {
  const placed = contours.map((contour) => ({
    slice: contour.reduce((total, point) => total + voxelOf(point, grid)[2], 0) / contour.length,
    contour,
  }));
  const planes: Plane[] = [];
  for (const { slice, contour } of placed.sort((a, b) => a.slice - b.slice)) {
    const last = planes.at(-1);
    if (last && slice - last.slice <= SAME_PLANE_SLICES) last.contours.push(contour);
    else planes.push({ slice, contours: [contour] });
  }
  return planes;
}

const crowdsSlice = (planes: readonly Plane[]): boolean =>
  planes.some(({ slice }, i) => i > 0 && Math.round(slice) === Math.round(planes[i - 1].slice));

/** The slices of `grid` where each structure's planes lie on them, and else slices of their own. */
export function latticeOf(file: string, structures: readonly (readonly Plane[])[], grid: Grid, warn: Warn): Grid {
  const slices = structures.flat().map(({ slice }) => slice);
  const drift = slices.reduce((most, slice) => Math.max(most, Math.abs(slice - Math.round(slice))), 0);
  const how = `they lie up to ${drift.toFixed(2)} of a slice from them`;
  if (drift <= MAX_DRIFT_VOXELS && !structures.some(crowdsSlice)) {
    if (drift > SILENT_DRIFT_VOXELS)
      warn(`${file}: its contours miss the image's slices: ${how}. This is taken for rounding.`);
    return grid;
  }
  const [xMm, yMm, zMm] = grid.spacingMm;
  const heightsMm = slices.map((slice) => slice * zMm);
  const slicing = slicingOf(heightsMm, [least(gapsBetween(heightsMm)), zMm]);
  if (!slicing) throw notOnSlices(file, how);
  return {
    ...grid,
    size: [grid.size[0], grid.size[1], slicing.count],
    spacingMm: [xMm, yMm, slicing.stepMm],
    originMm: pointOf([0, 0, slicing.firstMm / zMm], grid),
  };
}

/** The smallest gap between a structure's planes, in slices. Infinity for a single plane. */
export const leastGap = (planes: readonly Plane[]): number => least(gapsBetween(planes.map(({ slice }) => slice)));

/** How many slices of `grid` a plane is thick. A structure of few planes cannot tell, so the file's others help. */
export function thicknessOf(planes: readonly Plane[], others: () => (readonly Plane[])[], grid: Grid): number {
  if (planes.length > 2) return leastGap(planes);
  const gap = Math.min(leastGap(planes), Math.max(least(others().map(leastGap)), 1));
  return gap * grid.spacingMm[2] <= THICKEST_SLICE_MM ? gap : 1;
}

/** The slices, from the first to one past the last, whose nearest plane is `planes[i]`. A tie goes to the higher one. */
export function nearestSlices(planes: readonly Plane[], i: number, thickness: number): [first: number, end: number] {
  const reach = (other: Plane | undefined): number => {
    const gap = other ? Math.abs(other.slice - planes[i].slice) : Infinity;
    return (gap <= LONGEST_GAP * thickness ? gap : thickness) / 2;
  };
  const from = (height: number): number => Math.ceil(height - 1e-3);
  return [from(planes[i].slice - reach(planes[i - 1])), from(planes[i].slice + reach(planes[i + 1]))];
}

/** A grid grown to hold all voxels that the contours can enclose. */
export function holding(file: string, contours: readonly Contour[], grid: Grid): Grid {
  const boxes = contours.map((contour) =>
    boxAround(contour.map((point) => voxelOf(point, grid)).map((voxel) => perAxis((axis) => Math.round(voxel[axis])))),
  );
  const grown = gridOfBox(grid, joinBoxes([wholeBox(grid.size), ...boxes]));
  requireSizeWithinLimit(file, grown.size, 'its contours lie so far from the image that both need a grid of');
  return grown;
}
