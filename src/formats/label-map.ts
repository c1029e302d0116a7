// From a file's values to its structures as masks, in the file's own axes.
import { memoized } from '../base/collections.js';
import { InputError, type Warn } from '../base/input-error.js';
import { sum } from '../base/summary-statistics.js';
import { voxelsIn, type Grid } from '../volume/grid.js';
import type { VoxelArray } from '../volume/image.js';
import { unionOfAll } from '../volume/label-masks.js';
import { emptyMask, isEmpty, MaskBuilder, voxelCount, type Mask } from '../volume/mask.js';
import { Notes } from './notes.js';
import { hasVoxels } from './volume-file.js';
import type { LabelMapOptions, Piece, Segment, Segments, VolumeFile, VoxelFile } from './volume-file.js';

export interface LabelMap extends Segments {
  readonly file: string;
  /** Whether the file holds the probabilities of one structure. Its segment then stands for whichever label is asked for. */
  readonly thresholded?: boolean;
}

/** More different values than this make an image, not a mask. */
const MAX_LABELS = 2 ** 16;
/** Even an atlas seldom has more. */
const USUAL_LABELS = 500;
/** More labels than this may be probabilities that were saved as whole numbers, such as 0 to 255. */
const FEW_LABELS = 32;

export const foregroundOf = memoized(({ grid, segments }: LabelMap): Mask =>
  unionOfAll(
    segments.map(({ mask }) => mask),
    grid.size,
  ),
);

/** Visits each run of equal values within a row, but for those of `background`. */
export function forEachRun(
  { offset, values }: Piece,
  rowLength: number,
  background: number,
  visit: (value: number, start: number, end: number) => void,
): void {
  const [bytes, width] = [Buffer.from(values.buffer, values.byteOffset, values.byteLength), values.BYTES_PER_ELEMENT];
  // Nearly all of a mask is background, which a native comparison with itself, one voxel on, finds fastest.
  const isBackground = (start: number, end: number): boolean =>
    values[start] === background &&
    bytes.compare(bytes, start * width, (end - 1) * width, (start + 1) * width, end * width) === 0;
  const blockLength = rowLength * Math.ceil(4096 / rowLength);
  for (let block = 0; block < values.length; block += blockLength) {
    const blockEnd = Math.min(block + blockLength, values.length);
    if (isBackground(block, blockEnd)) continue;
    for (let row = block; row < blockEnd; row += rowLength) {
      const rowEnd = row + rowLength;
      if (rowLength >= 128 && isBackground(row, rowEnd)) continue;
      for (let at = row; at < rowEnd;) {
        const start = at;
        const value = values[at++];
        while (at < rowEnd && values[at] === value) at++;
        if (value !== background) visit(value, offset + start, offset + at);
      }
    }
  }
}

const holdsFloats = (values: VoxelArray): boolean => values instanceof Float32Array || values instanceof Float64Array;

/** Why a file's values are no labels: the first that is not whole, or else the first past the limit of labels. */
interface Stray {
  readonly stray: number;
  readonly isPastLimit: boolean;
}

export async function readLabels(volume: VoxelFile, warn: Warn): Promise<Segment[] | Stray> {
  const { file, grid, segmentNames = [], scaling: { slope, intercept } = { slope: 1, intercept: 0 } } = volume;
  const layers: Map<number, MaskBuilder>[] = [];
  let [stray, hasNan] = [undefined as Stray | undefined, false];
  for await (const piece of volume.pieces()) {
    const builders = (layers[piece.layer] ??= new Map());
    const isCoarse = !holdsFloats(piece.values) && Math.abs(slope) < 0.1;
    const tolerance = Math.max(1e-3, isCoarse ? Math.abs(slope) * 0.50001 : 0);
    const background = isCoarse ? Math.round(-intercept / slope) : -intercept / slope;
    forEachRun(piece, grid.size[0], background, (stored, start, end) => {
      const value = stored * slope + intercept;
      const label = Math.round(value);
      if (Number.isNaN(value)) hasNan = true;
      else if (!(Math.abs(value - label) <= tolerance)) stray ??= { stray: value, isPastLimit: false };
      else if (label !== 0) {
        if (!builders.has(label)) {
          if (builders.size === MAX_LABELS) stray ??= { stray: value, isPastLimit: true };
          else builders.set(label, new MaskBuilder(grid.size));
        }
        builders.get(label)?.add(start, end);
      }
    });
    if (stray !== undefined) return stray;
  }
  if (hasNan) warn(`${file}: some voxels are NaN. They count as background.`);
  const named = segmentNames.map(({ name, layer, label }) => {
    const mask = layers[layer]?.get(label)?.finish() ?? emptyMask(grid.size);
    layers[layer]?.delete(label);
    return { label, name, mask };
  });
  const unnamed = layers.flatMap((builders) =>
    [...builders].map(([label, builder]) => ({ label, mask: builder.finish() })),
  );
  return [...named, ...unnamed.sort((a, b) => a.label - b.label)];
}

/** For each layer, the voxels whose value is at least `threshold`. */
async function readAtLeast(volume: VoxelFile, threshold: number): Promise<Mask[]> {
  const { grid, scaling: { slope, intercept } = { slope: 1, intercept: 0 } } = volume;
  const layers: MaskBuilder[] = [];
  for await (const piece of volume.pieces()) {
    const builder = (layers[piece.layer] ??= new MaskBuilder(grid.size));
    // A 0.7 in 32 bits lies just below 0.7, and is meant to reach it.
    const least = piece.values instanceof Float32Array ? Math.fround(threshold) : threshold;
    forEachRun(piece, grid.size[0], intercept < least ? 0 : NaN, (stored, start, end) => {
      if (stored * slope + intercept >= least) builder.add(start, end);
    });
  }
  return layers.map((builder) => builder.finish());
}

export const needsThreshold = (file: string, value: number): InputError =>
  new InputError({
    file,
    problem: `it holds values that are not labels, such as ${+value.toPrecision(4)}`,
    remedy: 'If they are probabilities, give --threshold, for example 0.5.',
  });

/** Warns of those among some thresholded segments that are empty. */
export function warnOfEmptied(
  file: string,
  segments: readonly Segment[],
  threshold: number | undefined,
  warn: Warn,
): void {
  const emptied = segments.filter(({ mask }) => isEmpty(mask));
  const names = emptied.flatMap(({ name }) => (name ? JSON.stringify(name) : [])).join(', ');
  if (emptied.length > 0)
    warn(`${file}: no value reaches the threshold ${threshold}, so the mask${names && ` of ${names}`} is empty.`);
}

/** Layers with names are a segment each, as MONAI Label writes them. Otherwise the file shows one structure. */
async function readProbabilities(volume: VoxelFile, threshold: number, warn: Warn): Promise<LabelMap> {
  const { file, grid, notes = new Notes(), segmentNames = [] } = volume;
  const layers = await readAtLeast(volume, threshold);
  const isNamed = layers.length > 1 && layers.every((_, i) => segmentNames.some(({ layer }) => layer === i));
  const segments = isNamed
    ? segmentNames.map(({ name, label, layer }) => ({ name, label, mask: layers[layer] ?? emptyMask(grid.size) }))
    : [{ label: 1, mask: unionOfAll(layers, grid.size) }];
  if (isNamed) notes.corrected('named-probabilities');
  warnOfEmptied(file, segments, threshold, warn);
  return { file, grid, notes, segments, thresholded: !isNamed };
}

/** As in a picture whose background has a colour. One label alone may fill a grid that is cropped to it. */
const lacksBackground = (segments: readonly Segment[], { size }: Grid): boolean =>
  segments.length > 1 && sum(segments.map(({ mask }) => voxelCount(mask))) === voxelsIn(size);

function warnOfOddLabels(
  { file, grid }: VoxelFile,
  found: readonly Segment[],
  { warn, threshold, wanted }: LabelMapOptions,
): void {
  if (found.some(({ label }) => label < 0)) warn(`${file}: negative values count as foreground. Is this an image?`);
  else if (found.length > USUAL_LABELS) warn(`${file}: it holds ${found.length} labels. Is this an image?`);
  else if (lacksBackground(found, grid) && wanted === undefined) {
    warn(`${file}: no voxel is 0, so all of them count as foreground. Give --label if one value is the background.`);
  }
  if (threshold !== undefined && found.length > FEW_LABELS) {
    warn(`${file}: --threshold does not apply to whole numbers, so its ${found.length} values are read as labels.`);
  }
}

export async function readLabelMap(volume: VolumeFile, options: LabelMapOptions): Promise<LabelMap> {
  const { file } = volume;
  if (!hasVoxels(volume)) return { file, ...(await volume.segmentsOn(options)) };
  const { warn, threshold } = options;
  const found = await readLabels(volume, warn);
  if (!('stray' in found)) {
    if (!options.asGrey) warnOfOddLabels(volume, found, options);
    return { file, grid: volume.grid, notes: volume.notes, segments: found };
  }
  if (threshold !== undefined) return readProbabilities(volume, threshold, warn);
  if (!found.isPastLimit) throw needsThreshold(file, found.stray);
  const problem = `it holds more than the limit of ${MAX_LABELS.toLocaleString('en')} labels`;
  throw new InputError({
    file,
    problem,
    remedy: 'If it is an image, name its mask. Otherwise save fewer labels in a file.',
  });
}
