// Slices sorted into series, and one series as a volume.
import { relative } from 'node:path';
import { groupBy } from '../../base/collections.js';
import { InputError, type Warn } from '../../base/input-error.js';
import { counted } from '../../base/text-table.js';
import { perAxis, voxelOf, type Grid } from '../../volume/grid.js';
import { MAX_DRIFT_VOXELS, SILENT_DRIFT_VOXELS } from '../../volume/lattice.js';
import { scaled } from '../../volume/orientation.js';
import { gridOf, severalVolumes, sizeOf } from '../geometry.js';
import { Notes } from '../notes.js';
import type { VoxelFile } from '../volume-file.js';
import { readDicom, type DicomFile } from './data-set.js';
import { areParallel, framesOf, heightMm, normalOf, pixelFormatOf, requirePixels, type Frame } from './frames.js';
import { pixelsOf } from './pixels.js';

/** What is kept of an image file while the others are read. */
export interface ImageFile {
  readonly file: string;
  readonly seriesUid: string;
  readonly instanceUid: string;
  readonly frameOfReference: string;
  /** Of the multi-frame image that was split into this file and others, and how many those are. */
  readonly concatenation?: { readonly uid: string; readonly files: number };
  readonly title: string;
  readonly columns: number;
  readonly rows: number;
  /** None for a picture in colour or without a position. */
  readonly frames: readonly Frame[];
  /** A scout or a screenshot, which archives put beside the slices. */
  readonly isAside: boolean;
}

/** Files of one series with one size and orientation. */
export type Series = readonly ImageFile[];

const SAME_PLACE_MM = 1e-3;
/** Gaps between slices may differ by this share of the usual one, from rounding. */
const GAP_TOLERANCE = 0.1;
const MAX_LISTED = 12;

export function imageFileOf(dicom: DicomFile): ImageFile {
  const { root } = dicom;
  requirePixels(root);
  const isPlaced = root.has('ImagePositionPatient') || root.has('PerFrameFunctionalGroupsSequence');
  const isSlice = isPlaced && (root.short('SamplesPerPixel') ?? 1) === 1;
  const [number, description] = [root.text('SeriesNumber'), root.text('SeriesDescription')];
  return {
    file: root.file,
    seriesUid: root.text('SeriesInstanceUID'),
    instanceUid: root.text('SOPInstanceUID'),
    frameOfReference: root.text('FrameOfReferenceUID'),
    concatenation: root.text('ConcatenationUID')
      ? { uid: root.text('ConcatenationUID'), files: root.short('InConcatenationTotalNumber') ?? 0 }
      : undefined,
    title: [root.text('Modality'), 'series', number, description && JSON.stringify(description)]
      .filter(Boolean)
      .join(' '),
    columns: root.short('Columns') ?? 0,
    rows: root.short('Rows') ?? 0,
    frames: isSlice ? checkedFrames(dicom) : [],
    isAside: !isSlice || root.text('ImageType').includes('LOCALIZER'),
  };
}

function checkedFrames(dicom: DicomFile): Frame[] {
  pixelFormatOf(dicom);
  return framesOf(dicom);
}

export function sortIntoSeries(images: readonly ImageFile[]): Series[] {
  const found: ImageFile[][] = [];
  for (const image of images) {
    const fits = ([first]: Series): boolean =>
      (['seriesUid', 'columns', 'rows', 'isAside'] as const).every((key) => first[key] === image[key]) &&
      (image.isAside || areParallel(first.frames[0], image.frames[0]));
    const series = found.find(fits);
    if (series) series.push(image);
    else found.push([image]);
  }
  return found;
}

export function listed(lines: readonly string[]): string {
  const rest = lines.length > MAX_LISTED ? [`and ${lines.length - MAX_LISTED} more`] : [];
  return [...lines.slice(0, MAX_LISTED), ...rest].map((line) => `\n  ${line}`).join('');
}

export function describeSeries(series: Series, folder: string): string {
  const [{ title, columns, rows, file, seriesUid }] = series;
  const slices = counted(
    series.reduce((count, { frames }) => count + (frames.length || 1), 0),
    'slice',
  );
  return `${title}: ${slices} of ${columns} × ${rows}, such as ${relative(folder, file)} (UID ${seriesUid})`;
}

/** A second copy of a file, as `IM1 (1).dcm`, has the first one's UID and place. */
const withoutCopies = (series: Series): Series =>
  [
    ...groupBy(series, ({ instanceUid, file, frames }) => `${instanceUid || file} ${frames[0]?.positionMm}`).values(),
  ].map(([first]) => first);

const mmText = (mm: number): string => `${+mm.toFixed(3)} mm`;

function requireEvenGaps(path: string, frames: readonly Frame[], heightsMm: readonly number[]): void {
  const gapsMm = heightsMm.slice(1).map((mm, i) => mm - heightsMm[i]);
  const places = 1 + gapsMm.filter((mm) => mm > SAME_PLACE_MM).length;
  if (places < frames.length) throw severalVolumes(path, `${frames.length} slices at ${counted(places, 'position')}`);
  const usualMm = gapsMm.toSorted((a, b) => a - b)[(gapsMm.length - 1) >> 1];
  const name = (i: number): string => `${relative(path, frames[i].file) || 'the frame'} at ${mmText(heightsMm[i])}`;
  const odd = gapsMm.flatMap((mm, i) => {
    if (Math.abs(mm / usualMm - 1) <= GAP_TOLERANCE) return [];
    const missing = Math.round(mm / usualMm) - 1;
    const isWhole = missing > 0 && Math.abs(mm / usualMm - 1 - missing) <= GAP_TOLERANCE;
    return `${mmText(mm)} between ${name(i)} and ${name(i + 1)}${isWhole ? `: ${counted(missing, 'slice')} missing` : ''}`;
  });
  if (odd.length === 0) return;
  throw new InputError({
    file: path,
    problem: `slices are missing or unevenly spaced: there are ${frames.length}, usually ${mmText(usualMm)} apart`,
    remedy: `Export the whole series again, or resample it to an even spacing. These gaps differ:${listed(odd)}`,
  });
}

/** The grid of frames in order along their normal, which must lie on it but for rounding. */
function gridOfFrames(path: string, { columns, rows }: ImageFile, frames: readonly Frame[], warn: Warn): Grid {
  const [first, last] = [frames[0], frames[frames.length - 1]];
  const [start, end] = [first, last].map(({ positionMm = [0, 0, 0] }) => positionMm);
  const step =
    frames.length > 1
      ? perAxis((row) => (end[row] - start[row]) / (frames.length - 1))
      : scaled(normalOf(first), first.statedSpacingMm || first.thicknessMm || 1);
  const grid = gridOf(path, sizeOf(path, [columns, rows, frames.length]), [...first.stepsMm, step], start);
  const drift = frames.reduce((most, { positionMm = start }, slice) => {
    const [x, y, z] = voxelOf(positionMm, grid);
    return Math.max(most, Math.abs(x), Math.abs(y), Math.abs(z - slice));
  }, 0);
  const problem = `the ${frames.length} slices are unevenly spaced, up to ${drift.toFixed(2)} of a voxel from an even grid`;
  if (drift > MAX_DRIFT_VOXELS) throw new InputError({ file: path, problem, remedy: 'Resample the series to one.' });
  if (drift > SILENT_DRIFT_VOXELS) warn(`${path}: ${problem}. This is taken for rounding.`);
  return grid;
}

/** `path` is the folder or file by which the user named the series. */
export function openSeries(path: string, series: Series, warn: Warn): VoxelFile {
  const images = withoutCopies(series);
  const [{ concatenation, frameOfReference }] = images;
  if (concatenation && images.length < concatenation.files) {
    const problem = `the scan is split into ${concatenation.files} files, and only ${images.length} of them can be found`;
    throw new InputError({ file: path, problem, remedy: 'Keep all of them in one folder.' });
  }
  const notes = new Notes();
  notes.liesIn(frameOfReference);
  const unsorted = images.flatMap(({ file, frames }) => (frames.length > 0 ? frames : checkedFrames(readDicom(file))));
  if (!unsorted.every((frame) => areParallel(frame, unsorted[0])))
    throw severalVolumes(path, 'frames in several planes');
  const normal = normalOf(unsorted[0]);
  const frames = unsorted.toSorted((a, b) => heightMm(a, normal) - heightMm(b, normal));
  requireEvenGaps(
    path,
    frames,
    frames.map((frame) => heightMm(frame, normal)),
  );
  const [{ slope, intercept, type }] = frames;
  // PET has a slope for each slice, and some scanners store only some slices with a sign.
  const sharesScaling = frames.every(
    (frame) => frame.slope === slope && frame.intercept === intercept && frame.type === type,
  );
  return {
    file: path,
    grid: gridOfFrames(path, images[0], frames, warn),
    scaling: sharesScaling && (slope !== 1 || intercept !== 0) ? { slope, intercept } : undefined,
    notes,
    parts: images.map(({ file }) => file),
    async *pieces() {
      let offset = 0;
      for await (const [frame, stored] of pixelsOf(frames)) {
        const rescaled = (value: number): number => value * frame.slope + frame.intercept;
        yield { layer: 0, offset, values: sharesScaling ? stored : new Float32Array(stored).map(rescaled) };
        offset += stored.length;
      }
    },
  };
}
