// The grid that the frames of a SEG span, and each frame's place on it.
import { joinBoxes } from '../../volume/box.js';
import { AXES, perAxis, voxelOf, type Grid, type Voxel } from '../../volume/grid.js';
import { gridOfBox, MAX_DRIFT_VOXELS } from '../../volume/lattice.js';
import { axisOf, dot, scaled } from '../../volume/orientation.js';
import { gridOf, sizeOf } from '../geometry.js';
import type { Notes } from '../notes.js';
import { unsupported } from '../volume-file.js';
import { heightMm, normalOf, type Frame, type PixelFormat } from './frames.js';
import { gapsBetween, isOneStep, least, slicingOf, type Slicing } from './planes.js';

/** Frames stand only where something is drawn, so the header and the image help to tell how far apart slices are. */
function slicingOfFrames(frames: readonly Frame[], image: Grid | undefined, notes: Notes): Slicing {
  const [{ file, statedSpacingMm, thicknessMm }, normal] = [frames[0], normalOf(frames[0])];
  const heightsMm = frames.map((frame) => heightMm(frame, normal));
  const gapsMm = gapsBetween(heightsMm);
  const gapMm = least(gapsMm);
  const along = image && AXES.find((axis) => Math.abs(dot(axisOf(image, axis), normal)) > 0.99);
  const imageMm = image && along !== undefined ? image.spacingMm[along] : 0;
  const confirmedMm = gapMm === Infinity || isOneStep(gapMm, imageMm) ? imageMm : 0;
  const touchingMm = isOneStep(gapMm, thicknessMm) ? thicknessMm : 0;
  // One gap alone may as well be that between two lesions.
  const guessesMm = gapsMm.length > 1 ? [gapMm, thicknessMm] : [thicknessMm, gapMm];
  const slicing = slicingOf(heightsMm, [confirmedMm, touchingMm, statedSpacingMm, imageMm, ...guessesMm, 1]);
  if (!slicing) throw unsupported(file, 'its frames are unevenly spaced');
  const stated = slicingOf(heightsMm, [statedSpacingMm]);
  if (!stated || isOneStep(stated.stepMm, slicing.stepMm)) return slicing;
  const agreeing = confirmedMm ? 'the image' : 'SliceThickness';
  const reason = `${agreeing} gives ${+slicing.stepMm.toFixed(4)} mm, and SpacingBetweenSlices ${statedSpacingMm} mm`;
  if (notes.choose('slices', 'positions', reason) === 'stated') return stated;
  if (!confirmedMm) notes.corrected('seg-slices');
  return slicing;
}

/** The voxel of a frame's first pixel. A frame without a position lies at the grid's start. */
export function startOf({ file, positionMm }: Frame, grid: Grid): Voxel {
  const voxel = voxelOf(positionMm ?? grid.originMm, grid);
  if (AXES.some((axis) => Math.abs(voxel[axis] - Math.round(voxel[axis])) > MAX_DRIFT_VOXELS))
    throw unsupported(file, 'its frames are shifted against each other by parts of a pixel');
  return perAxis((axis) => Math.round(voxel[axis]) + 0);
}

export function gridOfFrames(frames: readonly Frame[], format: PixelFormat, notes: Notes, image?: Grid): Grid {
  const [{ file, stepsMm }, normal] = [frames[0], normalOf(frames[0])];
  const size = sizeOf(file, [format.columns, format.rows]);
  const placed = frames.filter(({ positionMm }) => positionMm);
  if (placed.length > 0 && placed.length < frames.length)
    throw unsupported(file, 'only some of its frames have a position in the patient');
  // A radiograph has no position either, and its SEG matches it pixel by pixel.
  if (placed.length === 0 && image && AXES.every((axis) => image.size[axis] === size[axis])) return image;
  const { firstMm, stepMm } = slicingOfFrames(frames, image, notes);
  const lowest = frames.find((frame) => heightMm(frame, normal) === firstMm);
  const first = gridOf(file, size, [...stepsMm, scaled(normal, stepMm)], lowest?.positionMm ?? [0, 0, 0]);
  const box = joinBoxes(frames.map((frame) => ({ start: startOf(frame, first), size })));
  return gridOfBox(first, { start: box.start, size: sizeOf(file, box.size) });
}
