// Where a slice lies in the patient, and on the screen. Slices are shown as radiologists read them.
import { perAxis, pointOf, voxelOf, type Voxel } from '../../src/volume/grid.js';
import { inViewOrder, pixelOf, VIEW_AXES, voxelInSlice, type Pixel, type View } from '../../src/volume/view.js';
import type { Scene } from './scene.js';

export const EDGE_LETTERS: Record<View, Record<'left' | 'right' | 'top' | 'bottom', string>> = {
  axial: { left: 'R', right: 'L', top: 'A', bottom: 'P' },
  coronal: { left: 'R', right: 'L', top: 'S', bottom: 'I' },
  sagittal: { left: 'A', right: 'P', top: 'S', bottom: 'I' },
};

/** The letters for the negative and the positive end of each patient axis. */
export const AXIS_LETTERS = ['RL', 'AP', 'IS'] as const;

/** A square picture, 100 units wide, that holds a box's slices in their true proportions. */
export interface Frame {
  readonly sideMm: number;
  /** From pixel indices, where a pixel's centre is a whole number, to the picture. */
  place(pixel: Pixel): [x: number, y: number];
  pixelAt(x: number, y: number): Pixel;
}

/** An enlargement that leaves one voxel in its place. */
export interface Zoom {
  readonly factor: number;
  readonly about: Voxel;
  /** The one view that it applies to, so that the others show where that part lies. By default it applies to all. */
  readonly only?: View;
}

export const MOST_ZOOM = 8;

/** The enlargement that has a voxel in the middle of each picture. */
export function zoomOnto({ box }: Pick<Scene, 'box'>, voxel: Voxel, wanted: number): Zoom {
  const factor = Math.min(wanted, MOST_ZOOM);
  if (factor <= 1) return { factor: 1, about: voxel };
  const middle = perAxis((axis) => box.start[axis] + (box.size[axis] - 1) / 2);
  return { factor, about: perAxis((axis) => (voxel[axis] * factor - middle[axis]) / (factor - 1)) };
}

export function frameOf({ box, grid }: Scene, view: View, wanted?: Zoom): Frame {
  const zoom = wanted && (wanted.only ?? view) === view ? wanted : { factor: 1, about: box.start };
  const [[width, height], [u0, v0], [uMm, vMm]] = [box.size, box.start, grid.spacingMm].map((xyz) =>
    inViewOrder(xyz, view),
  );
  const sideMm = Math.max(width * uMm, height * vMm) / zoom.factor;
  const middle = [u0 + (width - 1) / 2, v0 + (height - 1) / 2];
  const [uCentre, vCentre] = pixelOf(zoom.about, view).map((at, axis) => at + (middle[axis] - at) / zoom.factor);
  const [uScale, vScale] = [(100 * uMm) / sideMm, ((view === 'axial' ? 100 : -100) * vMm) / sideMm];
  return {
    sideMm,
    place: ([u, v]) => [50 + (u - uCentre) * uScale, 50 + (v - vCentre) * vScale],
    pixelAt: (x, y) => [Math.round(uCentre + (x - 50) / uScale), Math.round(vCentre + (y - 50) / vScale)],
  };
}

/** A slice's number in the user's file and its place in the patient, such as "slice 12" and "S 34.5 mm". */
export function sliceName(
  { grid, fileGrid = grid }: Pick<Scene, 'grid' | 'fileGrid'>,
  view: View,
  slice: number,
): [number: string, place: string] {
  const [width, height] = inViewOrder(grid.size, view);
  const centreOf = (index: number): Voxel => voxelInSlice([(width - 1) / 2, (height - 1) / 2], view, index);
  const [here, next] = [slice, slice + 1].map((index) => voxelOf(pointOf(centreOf(index), grid), fileGrid));
  const moves = perAxis((axis) => Math.abs(next[axis] - here[axis]));
  const across = VIEW_AXES[view][2];
  const placeMm = pointOf(centreOf(slice), grid)[across];
  const letter = AXIS_LETTERS[across][placeMm < 0 ? 0 : 1];
  return [
    `slice ${Math.round(here[moves.indexOf(Math.max(...moves))])}`,
    `${letter} ${Math.abs(placeMm).toFixed(1)} mm`,
  ];
}
