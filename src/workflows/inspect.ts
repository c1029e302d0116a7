import { groupBy } from '../base/collections.js';
import { quiet, type Warn } from '../base/input-error.js';
import { answersTo, meaningOf } from '../formats/conventions.js';
import { readLabelMap, readLabels, type LabelMap } from '../formats/label-map.js';
import { Notes } from '../formats/notes.js';
import { openImage, openVolume } from '../formats/read.js';
import { hasVoxels, type Segment, type VolumeFile, type VoxelFile } from '../formats/volume-file.js';
import { onCommonGrid } from '../cases/common-grid.js';
import { meantIn, segmentsOfLabel, singleLabel } from '../cases/labels.js';
import { looksUnplaced, warnOfLostHeader, warnOfOtherFrames, withGridOf } from '../cases/headers.js';
import { inspectOptions, type Inspection, type InspectOptions } from '../schemas/inspect.js';
import type { Grid } from '../volume/grid.js';
import { voxelCount } from '../volume/mask.js';

/** A file with negative values is shown as an image where its values span more than this. */
const MAX_SPAN_OF_LABELS = 16;

async function valuesOf(volume: VoxelFile): Promise<Inspection['values']> {
  let [low, high, total, count] = [Infinity, -Infinity, 0, 0];
  for await (const { values } of volume.pieces()) {
    for (let i = 0; i < values.length; i++) {
      if (!Number.isFinite(values[i])) continue;
      low = Math.min(low, values[i]);
      high = Math.max(high, values[i]);
      total += values[i];
      count++;
    }
  }
  const { slope, intercept } = volume.scaling ?? { slope: 1, intercept: 0 };
  const [first, last, mean] = [low, high, total / count].map((stored) => stored * slope + intercept);
  return count === 0 ? undefined : { min: Math.min(first, last), max: Math.max(first, last), mean };
}

function describe({ size, spacingMm, originMm, direction }: Grid, found: readonly Segment[]): Inspection {
  const segments = found.map(({ label, name, mask }) => ({ label, name, voxels: voxelCount(mask) }));
  const labels = [...groupBy(segments, ({ label, name }) => name || `${label}`)].flatMap(([key, same]) =>
    same
      .map(({ voxels }, i) => [i === 0 ? key : `${key} (${i + 1})`, voxels] as const)
      .filter(([, voxels]) => voxels > 0),
  );
  return { size, spacing: spacingMm, origin: originMm, direction, labels: Object.fromEntries(labels), segments };
}

function conventionsOf(...notes: (Notes | undefined)[]): Inspection['conventions'] {
  const choices = notes.flatMap((one) => [...(one?.choices.values() ?? [])]);
  if (choices.length === 0) return undefined;
  return choices.map((choice) => {
    const others = answersTo(choice.question).filter((answer) => answer !== choice.answer);
    return {
      ...choice,
      meaning: meaningOf(choice),
      flags: others.map((other) => `--assume ${choice.question}=${other}`),
    };
  });
}

/** Without a label or a threshold, a file may as well be an image. Then it has no segments. */
async function labelsIfAny(volume: VoxelFile, values: Inspection['values'], warn: Warn): Promise<LabelMap> {
  const isScan = values !== undefined && values.min < 0 && values.max - values.min > MAX_SPAN_OF_LABELS;
  const found = isScan ? [] : await readLabels(volume, warn);
  return { ...volume, segments: 'stray' in found ? [] : found };
}

/** Notes a header that may be lost. The flags that overrule it need a second file, which here is the image. */
function placed(map: LabelMap, volume: VolumeFile, image: VoxelFile | undefined, notes: Notes, warn: Warn): LabelMap {
  const isPlain = looksUnplaced(map.grid) && map.grid.spacingMm.every((mm) => mm === 1) && map.grid.size[2] > 1;
  if (!hasVoxels(volume) || !(isPlain || notes.isAssumed('geometry'))) return map;
  const answer = notes.choose('geometry', 'own', 'its origin is 0 and its spacing 1, as when a header is lost');
  if (image && !notes.isAssumed('geometry')) warnOfLostHeader(map, image, 'image', warn);
  return image && answer !== 'own' ? withGridOf(map, image) : map;
}

/** What segsim sees in a file or a DICOM series. Nothing about the patient is read out. */
export async function inspect(file: string, given: InspectOptions = {}): Promise<Inspection> {
  const options = inspectOptions.read(given);
  const { threshold, resample, assume, warn = quiet } = options;
  const label = options.seg_label ?? options.label;
  if (resample && options.image === undefined) warn('--resample has no effect without --image.');
  const volume = await openVolume(file, warn, assume);
  const image = options.image === undefined ? undefined : await openImage(options.image, warn, undefined, assume);
  const values = hasVoxels(volume) ? await valuesOf(volume) : undefined;
  const target = resample ? image : undefined;
  const asStored =
    hasVoxels(volume) && threshold === undefined && label === undefined && !target
      ? await labelsIfAny(volume, values, warn)
      : await readLabelMap(volume, {
          warn,
          threshold,
          resample,
          assume,
          imageGrid: image?.grid,
          wanted: singleLabel(label),
        });
  const notes = new Notes(assume);
  const map = placed(asStored, volume, image, notes, warn);
  if (image) warnOfOtherFrames([image, map], warn);
  const segments = segmentsOfLabel(map, meantIn(map, label, warn));
  const conventions = conventionsOf(map.notes, notes);
  if (!target) return { ...describe(map.grid, segments), values, conventions };
  const own = segments.map(({ mask }) => ({ file, grid: map.grid, mask }));
  const { masks } = onCommonGrid(own, target, { resample, warn });
  const resampled = segments.map((segment, i) => ({ ...segment, mask: masks[i] }));
  return { ...describe(target.grid, resampled), conventions };
}
