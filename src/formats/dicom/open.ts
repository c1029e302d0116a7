// What a DICOM file or folder stands for: a series, a SEG or an RTSTRUCT.
import { dirname, relative, resolve } from 'node:path';
import { InputError, type Warn } from '../../base/input-error.js';
import { counted } from '../../base/text-table.js';
import type { OpenOptions, VolumeFile, VoxelFile } from '../volume-file.js';
import { kindOf, readDicom, type DicomFile } from './data-set.js';
import { heightMm, normalOf } from './frames.js';
import { openRtStruct } from './rtstruct.js';
import { openSeg } from './seg.js';
import {
  describeSeries,
  imageFileOf,
  listed,
  openSeries,
  sortIntoSeries,
  type ImageFile,
  type Series,
} from './series.js';
import { dicomFilesIn } from './signature.js';

/** The other files of an image's series in its folder. Those that cannot be read leave a gap, or are of no concern. */
function othersInSeries(image: ImageFile, warn: Warn): ImageFile[] {
  return dicomFilesIn(dirname(image.file), 0).flatMap((file) => {
    if (resolve(file) === resolve(image.file)) return [];
    try {
      const dicom = readDicom(file);
      return dicom.root.text('SeriesInstanceUID') === image.seriesUid ? imageFileOf(dicom) : [];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      warn(`${error.message} It is left out.`);
      return [];
    }
  });
}

/** The files of a series may each hold a whole volume, as those of a time series do. Then they share positions. */
function continues(image: ImageFile, other: ImageFile): boolean {
  if (image.concatenation) return other.concatenation?.uid === image.concatenation.uid;
  const places = (file: ImageFile): number[] => file.frames.map((frame) => heightMm(frame, normalOf(image.frames[0])));
  const own = places(image);
  return places(other).every((mm) => own.every((ownMm) => Math.abs(mm - ownMm) > 0.01));
}

/** The whole scan of which a file holds one slice, or some. */
function openSeriesOf(dicom: DicomFile, warn: Warn): VolumeFile {
  const image = imageFileOf(dicom);
  if (image.isAside) return openSeries(image.file, [image], warn);
  const [series] = sortIntoSeries([image, ...othersInSeries(image, warn)]);
  const open = (files: Series): VoxelFile =>
    openSeries(files.length > 1 ? dirname(image.file) : image.file, files, warn);
  if (image.frames.length === 1) return open(series);
  const parts = series.filter((other) => other === image || continues(image, other));
  try {
    const whole = open(parts);
    if (parts.length > 1) whole.notes?.corrected('series-in-parts');
    return whole;
  } catch (error) {
    if (!(error instanceof InputError) || image.concatenation || parts.length === 1) throw error;
    warn(`${image.file}: it is read alone, since its series is not one volume: ${error.problems[0].problem}.`);
    return open([image]);
  }
}

export function openDicomFile(file: string, { warn }: OpenOptions): VolumeFile {
  const dicom = readDicom(file);
  const kind = kindOf(dicom);
  if (kind === 'SEG') return openSeg(dicom);
  if (kind === 'RTSTRUCT') return openRtStruct(dicom);
  if (kind === 'image') return openSeriesOf(dicom, warn);
  const problem = `this DICOM file (${dicom.root.text('Modality') || 'of no modality'}) is neither a scan nor a segmentation`;
  throw new InputError({ file, problem, remedy: 'Name a folder of slices, a SEG or an RTSTRUCT.' });
}

function sortFiles(folder: string): { images: ImageFile[]; segmentations: string[] } {
  const found = { images: [] as ImageFile[], segmentations: [] as string[] };
  for (const file of dicomFilesIn(folder)) {
    const dicom = readDicom(file);
    const kind = kindOf(dicom);
    if (kind === 'image') found.images.push(imageFileOf(dicom));
    else if (kind !== 'other') found.segmentations.push(file);
  }
  return found;
}

/** How many SEGs and RTSTRUCTs a folder holds; undefined if it holds slices. */
export function countSegmentations(folder: string): number | undefined {
  let count = 0;
  for (const file of dicomFilesIn(folder)) {
    const kind = kindOf(readDicom(file));
    if (kind === 'image') return undefined;
    if (kind !== 'other') count++;
  }
  return count;
}

/** A folder's one series or, where it has no slices, its one SEG or RTSTRUCT. */
export function openDicomFolder(folder: string, options: OpenOptions): VolumeFile {
  const { images, segmentations } = sortFiles(folder);
  const all = sortIntoSeries(images);
  const proper = all.filter(([{ isAside }]) => !isAside);
  const series = proper.length > 0 ? proper : all;
  if (series.length === 1) {
    const aside = images.length - series[0].length;
    if (aside > 0)
      options.warn(`${folder}: left out ${counted(aside, 'scout or screenshot', 'scouts or screenshots')}.`);
    if (!options.asImage && segmentations.length > 0) {
      const found = listed(segmentations.map((file) => relative(folder, file)));
      options.warn(`${folder}: the scan in it is read. To read a segmentation beside it, name that file.${found}`);
    }
    return openSeries(folder, series[0], options.warn);
  }
  if (series.length > 1) {
    const found = listed(all.map((one) => describeSeries(one, folder)));
    const remedy = `Name one file of the series that you mean, or give each a folder of its own.${found}`;
    throw new InputError({ file: folder, problem: `the folder holds ${all.length} DICOM series`, remedy });
  }
  if (segmentations.length === 1) return openDicomFile(segmentations[0], options);
  const problem = 'this is a folder, and it holds no DICOM slices';
  const found = listed(segmentations.map((file) => relative(folder, file)));
  throw new InputError({ file: folder, problem, remedy: `Name one file, or the folder of a series.${found}` });
}
