// What every reader of volumes returns. Opening a file reads and checks its header; voxels come later, if at all.
import { InputError, type Warn } from '../base/input-error.js';
import type { Grid } from '../volume/grid.js';
import type { VoxelArray } from '../volume/image.js';
import type { Mask } from '../volume/mask.js';
import type { Assumptions } from './conventions.js';
import type { Notes } from './notes.js';

export interface OpenOptions {
  readonly warn: Warn;
  /** Which volume of a 4D NIfTI image is meant, from 0. */
  readonly channel?: number;
  /** Whether colours stand for brightness, and not for labels. */
  readonly asImage?: boolean;
  readonly assume?: Assumptions;
}

/** Whole rows of one layer, as stored, from voxel `offset` on. The next piece may overwrite `values`. */
export interface Piece {
  readonly layer: number;
  readonly offset: number;
  readonly values: VoxelArray;
}

export interface SegmentName {
  readonly name: string;
  readonly layer: number;
  readonly label: number;
}

/** A file with a value for each voxel. */
export interface VoxelFile {
  readonly file: string;
  readonly grid: Grid;
  /** A voxel's value is the stored one times the slope, plus the intercept. */
  readonly scaling?: { readonly slope: number; readonly intercept: number };
  readonly segmentNames?: readonly SegmentName[];
  /** How many volumes a 4D file holds, where one of them was asked for. */
  readonly volumes?: number;
  /** The files that make it up, where that is not `file` alone. */
  readonly parts?: readonly string[];
  readonly notes?: Notes;
  pieces(): AsyncIterable<Piece> | Iterable<Piece>;
}

/** One structure of a file. */
export interface Segment {
  readonly label: number;
  readonly name?: string;
  readonly mask: Mask;
}

export interface LabelMapOptions {
  readonly warn: Warn;
  /** Where a file holds probabilities, its foreground is at least this. */
  readonly threshold?: number;
  /** The grid that a DICOM SEG or RTSTRUCT was drawn on. */
  readonly imageGrid?: Grid;
  /** The one label or name that will be asked for. An RTSTRUCT that has it leaves its other structures empty. */
  readonly wanted?: number | string;
  /** The values are grey levels that the caller cuts, so doubts about them as labels do not apply. */
  readonly asGrey?: boolean;
  /** Whether each slice of `imageGrid` takes an RTSTRUCT's nearest contours. */
  readonly resample?: boolean;
  readonly assume?: Assumptions;
}

export interface Segments {
  readonly grid: Grid;
  /** A segment that the file names is here even if it is empty. */
  readonly segments: readonly Segment[];
  readonly notes?: Notes;
}

/** A file that lists its structures, and leaves their grid wholly or partly to an image. */
export interface SegmentFile {
  readonly file: string;
  /** The grid that it spans without an image. Contours have none. */
  readonly ownGrid?: (assume?: Assumptions) => Grid;
  segmentsOn(options: LabelMapOptions): Segments | Promise<Segments>;
}

export type VolumeFile = VoxelFile | SegmentFile;

export const hasVoxels = (volume: VolumeFile): volume is VoxelFile => 'pieces' in volume;

export const damaged = (file: string, detail: string): InputError =>
  new InputError({
    file,
    problem: `the file is truncated or damaged: ${detail}`,
    remedy: 'Copy, download or export it again.',
  });

export const unsupported = (file: string, what: string): InputError =>
  new InputError({
    file,
    problem: `${what}, which segsim does not read`,
    remedy: 'Save it as a plain 3D NIfTI or NRRD file, for example with 3D Slicer.',
  });
