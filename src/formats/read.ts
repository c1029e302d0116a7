import { readdirSync, statSync } from 'node:fs';
import { onFile } from '../base/files.js';
import { InputError, type Warn } from '../base/input-error.js';
import type { Assumptions } from './conventions.js';
import { hasPreamble, isDicom } from './dicom/signature.js';
import { formatOf, namesVolume, type Format } from './endings.js';
import type { ItkFormat } from './itk/open.js';
import { openMetaImage } from './metaimage.js';
import { isNiftiPair, openNifti } from './nifti/open.js';
import { openNrrd } from './nrrd.js';
import { pairOfFile } from './pair.js';
import { openPng } from './png.js';
import { firstBytes } from './stored-voxels.js';
import { hasVoxels, type OpenOptions, type VolumeFile, type VoxelFile } from './volume-file.js';

export { volumeStem } from './endings.js';
export { readImage } from './image.js';

type Open = (file: string, options: OpenOptions) => VolumeFile | Promise<VolumeFile>;

const dicom = (): Promise<typeof import('./dicom/open.js')> => import('./dicom/open.js');
const openDicomFile: Open = async (file, options) => (await dicom()).openDicomFile(file, options);

const withItk =
  (format: ItkFormat): Open =>
  async (file, options) =>
    (await import('./itk/open.js')).openWithItk(file, format, options);

/** Some scanners end the names of their DICOM slices in .img. */
const openPair: Open = (file, options) => {
  if (hasPreamble(firstBytes(file, 132))) return openDicomFile(file, options);
  const pair = pairOfFile(file);
  return isNiftiPair(pair) ? openNifti(file, options, pair) : withItk('analyze')(file, options);
};

const READERS: Record<Format, Open> = {
  nifti: openNifti,
  nrrd: openNrrd,
  metaImage: openMetaImage,
  png: openPng,
  dicom: openDicomFile,
  pair: openPair,
  mgh: withItk('mgh'),
  tiff: withItk('tiff'),
  minc: withItk('minc'),
  gipl: withItk('gipl'),
};

async function open(file: string, options: OpenOptions): Promise<VolumeFile> {
  const stats = onFile(file, () => statSync(file));
  if (stats.isDirectory()) return (await dicom()).openDicomFolder(file, options);
  if (stats.size === 0) throw new InputError({ file, problem: 'the file is empty', remedy: 'Export it again.' });
  const format = formatOf(file);
  if (format) return READERS[format](file, options);
  if (isDicom(file)) return openDicomFile(file, options);
  const remedy = 'Give NIfTI, NRRD, MetaImage, DICOM, PNG, TIFF, MGH, MINC, GIPL or Analyze, with its usual ending.';
  throw new InputError({ file, problem: 'the format is unknown', remedy });
}

/** Reads and checks the header of a volume in any format. */
export const openVolume = (file: string, warn: Warn, assume?: Assumptions): Promise<VolumeFile> =>
  open(file, { warn, assume });

export async function openImage(file: string, warn: Warn, channel?: number, assume?: Assumptions): Promise<VoxelFile> {
  const volume = await open(file, { warn, channel, assume, asImage: true });
  if (channel && !('volumes' in volume)) {
    const remedy = 'Leave "channel" out: it picks a volume of a 4D NIfTI file.';
    throw new InputError({ file, problem: `the image has no channel ${channel}`, remedy });
  }
  if (hasVoxels(volume) && !volume.segmentNames?.length) return volume;
  const remedy = 'Name the scan that it was drawn on.';
  throw new InputError({ file, problem: 'this is a segmentation, not an image', remedy });
}

/** A file or a DICOM series is one volume. A lone SEG or RTSTRUCT may be that, or the only case of a folder. */
async function contentOf(path: string): Promise<'one' | 'lone segmentation' | 'several'> {
  if (!onFile(path, () => statSync(path)).isDirectory()) return 'one';
  const names = onFile(path, () => readdirSync(path));
  if (names.some((name) => namesVolume(name) && formatOf(name) !== 'dicom')) return 'several';
  const segmentations = (await dicom()).countSegmentations(path);
  if (segmentations === undefined) return 'one';
  return segmentations === 1 ? 'lone segmentation' : 'several';
}

/** Whether two paths are folders with a volume for each case, and not a volume each. */
export async function areFoldersOfVolumes(first: string, second: string): Promise<boolean> {
  const contents = [await contentOf(first), await contentOf(second)];
  return contents.includes('several') && !contents.includes('one');
}
