// Reads the files of a case: a reference, and perhaps a segmentation and an image.
import { InputError, type Warn } from '../base/input-error.js';
import type { Correction } from '../formats/corrections.js';
import { foregroundOf, readLabelMap, type LabelMap } from '../formats/label-map.js';
import { openImage, openVolume } from '../formats/read.js';
import { hasVoxels, type VolumeFile, type VoxelFile } from '../formats/volume-file.js';
import { voxelsIn, type Grid } from '../volume/grid.js';
import type { Mask } from '../volume/mask.js';
import { ignoreLabelOf } from './finders/dataset.js';
import { emptyOn, isPlaceholder, warnOfLostHeader, warnOfOtherFrames, withGridOf } from './headers.js';
import { numbersIn, singleLabel, type Label } from './labels.js';
import { RecentFiles } from './recent-files.js';
import type { MaskOptions } from './source.js';

export interface PairOptions extends MaskOptions {
  /** The scan, whose grid the masks then take. */
  readonly image?: string;
  /** Which volume of a 4D image is meant. */
  readonly channel?: number;
  readonly warn: Warn;
  readonly recent?: RecentFiles;
}

/** The files of a pair with all their labels, each on its own grid. */
export interface PairFiles {
  readonly segmentation?: LabelMap;
  readonly reference: LabelMap;
  readonly image?: VoxelFile;
  /** The voxels with nnU-Net's label `ignore`, on the reference's grid. That label is none of its segments. */
  readonly ignored?: Mask;
  readonly corrections?: readonly Correction[];
}

/** The grid that stands in for an image's: that of the first file with voxels, or else of the first SEG. */
function gridAmong(volumes: readonly VolumeFile[], { assume }: PairOptions): Grid | undefined {
  const grids = volumes.flatMap((volume) => (hasVoxels(volume) ? volume.grid : []));
  const ownGrids = volumes.flatMap((volume) => (hasVoxels(volume) ? [] : (volume.ownGrid ?? [])));
  return grids.find(({ size }) => voxelsIn(size) > 1) ?? ownGrids.at(0)?.(assume) ?? grids.at(0);
}

/** What a file's segments depend on besides its bytes. Only contours are filled for just the label that is wanted. */
function causesOf(volume: VolumeFile, wanted: Label | undefined, imageGrid: Grid | undefined): unknown {
  if (hasVoxels(volume)) return wanted === undefined;
  return volume.ownGrid ? imageGrid : [imageGrid, wanted];
}

/** Gives each mask the grid that it is meant to lie on, and warns of headers that look wrong. */
function placed(maps: readonly LabelMap[], image: VoxelFile | undefined, { assume, warn }: PairOptions): PairFiles {
  const { grid } = image ?? maps.find((map) => !isPlaceholder(map)) ?? maps[0];
  let [reference, segmentation] = maps.map((map) => (isPlaceholder(map) ? emptyOn(map, grid) : map)) as [
    LabelMap,
    LabelMap?,
  ];
  if (assume?.geometry === 'image') {
    if (!image)
      throw new InputError({ problem: 'geometry=image is assumed, and there is no image', remedy: 'Give --image.' });
    [reference, segmentation] = [withGridOf(reference, image), segmentation && withGridOf(segmentation, image)];
  } else if (assume?.geometry === 'reference') segmentation &&= withGridOf(segmentation, reference);
  else if (assume?.geometry !== 'own') {
    if (image) warnOfLostHeader(reference, image, 'image', warn);
    if (segmentation) warnOfLostHeader(segmentation, reference, 'reference', warn);
  }
  const files = image ? [image, ...maps] : maps;
  warnOfOtherFrames(files, warn);
  const corrections = files.flatMap(({ notes }) => [...(notes?.corrections ?? [])]);
  if (maps.some(isPlaceholder)) corrections.push('slicer-empty');
  return { reference, segmentation, image, corrections };
}

function withIgnored(files: PairFiles, ignore: number | undefined): PairFiles {
  const { reference, corrections = [] } = files;
  const found = reference.thresholded ? [] : reference.segments.filter(({ label }) => label === ignore);
  if (found.length === 0) return files;
  return {
    ...files,
    reference: { ...reference, segments: reference.segments.filter((segment) => !found.includes(segment)) },
    ignored: foregroundOf({ ...reference, segments: found }),
    corrections: [...corrections, 'ignore-label'],
  };
}

export async function readPairFiles(
  segmentationFile: string | undefined,
  referenceFile: string,
  options: PairOptions,
): Promise<PairFiles> {
  const { image: imageFile, channel, threshold, resample, assume, warn, recent = new RecentFiles() } = options;
  const image =
    imageFile === undefined
      ? undefined
      : await recent.read('image', [imageFile, channel, assume], warn, (own) =>
          openImage(imageFile, own, channel, assume),
        );
  const paths = segmentationFile === undefined ? [referenceFile] : [referenceFile, segmentationFile];
  const volumes: VolumeFile[] = [];
  for (const [i, path] of paths.entries()) {
    volumes.push(await recent.read(`header ${i}`, [path, assume], warn, (own) => openVolume(path, own, assume)));
  }
  const imageGrid = image?.grid ?? gridAmong(volumes, options);
  const wanted = [options.label, options.segLabel ?? options.label].map(singleLabel);
  const causes = volumes.map((one, i) => [paths[i], threshold, resample, assume, causesOf(one, wanted[i], imageGrid)]);
  // The files are unpacked side by side, and a fault in both is always reported for the same one.
  const results = await Promise.allSettled(
    volumes.map((volume, i) =>
      recent.read(`labels ${i}`, causes[i], warn, (own) =>
        readLabelMap(volume, { warn: own, threshold, imageGrid, wanted: wanted[i], resample, assume }),
      ),
    ),
  );
  const maps = results.map((result) => {
    if (result.status === 'rejected') throw result.reason;
    return result.value;
  });
  const marked = await recent.read('ignore', referenceFile, warn, async (own) => ignoreLabelOf(referenceFile, own));
  // Someone who asks for the label `ignore` itself gets it as a structure.
  const ignore = marked !== undefined && numbersIn(wanted[0] ?? '').includes(marked) ? undefined : marked;
  return recent.read('pair', [causes, imageFile, channel, ignore], warn, async (own) =>
    withIgnored(placed(maps, image, { ...options, warn: own }), ignore),
  );
}
