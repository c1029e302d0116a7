// DICOM Segmentation objects: binary, fractional, or a label map.
import { groupBy } from '../../base/collections.js';
import { offsetOf, type Grid } from '../../volume/grid.js';
import { unionOfAll } from '../../volume/label-masks.js';
import { grownToCover, placementOn, SILENT_DRIFT_VOXELS } from '../../volume/lattice.js';
import { emptyMask, MaskBuilder, type Mask } from '../../volume/mask.js';
import { moveMask } from '../../volume/move.js';
import { requireSizeWithinLimit } from '../geometry.js';
import { forEachRun, needsThreshold, warnOfEmptied } from '../label-map.js';
import { Notes } from '../notes.js';
import { damaged, unsupported, type LabelMapOptions, type SegmentFile, type Segments } from '../volume-file.js';
import type { Attributes, DicomFile } from './data-set.js';
import { areParallel, framesOf, paddedFrameBits, pixelFormatOf, type Frame, type PixelFormat } from './frames.js';
import { pixelsOf } from './pixels.js';
import { gridOfFrames, startOf } from './seg-grid.js';

/** How stored values become segments. */
interface Meaning {
  readonly background: number;
  /** The segment that a value other than the background stands for in a frame, if any. */
  segmentOf(value: number, frame: Frame): number | undefined;
}

type Names = ReadonlyMap<number, string>;

function meaningInLabelMap(root: Attributes, names: Names, notes: Notes): Meaning {
  const padding = root.short('PixelPaddingValue') ?? 0;
  const isPadded = padding !== 0 && notes.choose('background', 'padding', `the file gives ${padding}`) === 'padding';
  if (isPadded) notes.corrected('seg-background');
  return {
    background: isPadded ? padding : 0,
    segmentOf: (value) => (value === 0 && !names.has(0) ? undefined : value),
  };
}

/** `faint` gathers the segments that have values below the threshold. */
function meaningInFrames(root: Attributes, names: Names, threshold: number | undefined, faint: Set<number>): Meaning {
  const full = root.text('SegmentationType') === 'FRACTIONAL' ? root.short('MaximumFractionalValue') || 255 : 1;
  const only = names.size === 1 ? [...names.keys()][0] : undefined;
  return {
    background: 0,
    segmentOf(value, { segment = only }) {
      if (segment === undefined) throw damaged(root.file, 'one of its frames names no segment');
      if (value >= full) return segment;
      if (threshold === undefined) throw needsThreshold(root.file, value / full);
      if (value / full >= threshold) return segment;
      faint.add(segment);
      return undefined;
    },
  };
}

/** Frames of one bit follow each other without padding. Some writers pad them, which the data's length then shows. */
function frameBitsOf(dicom: DicomFile, format: PixelFormat, notes: Notes): number | undefined {
  const padded = paddedFrameBits(dicom, format);
  if (!padded) return undefined;
  const answer = padded.isAlsoPacked
    ? notes.choose('frames', 'packed', "the data's length fits both, and this is the standard")
    : notes.choose('frames', 'padded', "the data's length shows it");
  if (answer === 'packed') return undefined;
  notes.corrected('seg-padded-frames');
  return padded.bits;
}

async function readMasks(
  frames: readonly Frame[],
  { columns }: PixelFormat,
  grid: Grid,
  { background, segmentOf }: Meaning,
  frameBits: number | undefined,
): Promise<Map<number, Mask>> {
  const starts = new Map(frames.map((frame) => [frame, offsetOf(startOf(frame, grid), grid.size)]));
  const startAt = (frame: Frame): number => starts.get(frame) ?? 0;
  if (new Set(frames.map((frame) => `${frame.segment} ${startAt(frame)}`)).size < frames.length) {
    throw unsupported(frames[0].file, 'it has several frames of one segment in one place, as for a time series');
  }
  // Frames may be cropped differently, or tile a slice, so each gives masks of its own.
  const parts: { segment: number; mask: Mask }[] = [];
  const inOrder = frames.toSorted((a, b) => startAt(a) - startAt(b));
  for await (const [frame, values] of pixelsOf(inOrder, frameBits)) {
    const [builders, first] = [new Map<number, MaskBuilder>(), startAt(frame)];
    forEachRun({ layer: 0, offset: 0, values }, columns, background, (value, start, end) => {
      const segment = segmentOf(value, frame);
      if (segment === undefined) return;
      if (!builders.has(segment)) builders.set(segment, new MaskBuilder(grid.size));
      const shift = first + Math.floor(start / columns) * (grid.size[0] - columns);
      builders.get(segment)?.add(start + shift, end + shift);
    });
    for (const [segment, builder] of builders) parts.push({ segment, mask: builder.finish() });
  }
  const joined = (own: typeof parts): Mask =>
    unionOfAll(
      own.map(({ mask }) => mask),
      grid.size,
    );
  return new Map([...groupBy(parts, ({ segment }) => segment)].map(([segment, own]) => [segment, joined(own)]));
}

async function readSegments(dicom: DicomFile, frames: readonly Frame[], options: LabelMapOptions): Promise<Segments> {
  const [{ root }, { imageGrid, threshold, warn }] = [dicom, options];
  const [format, notes, faint] = [pixelFormatOf(dicom), new Notes(options.assume), new Set<number>()];
  const names = new Map(
    root.items('SegmentSequence').map((item) => [item.short('SegmentNumber') ?? 0, item.text('SegmentLabel')]),
  );
  const meaning =
    root.text('SegmentationType') === 'LABELMAP'
      ? meaningInLabelMap(root, names, notes)
      : meaningInFrames(root, names, threshold, faint);
  const grid = gridOfFrames(frames, format, notes, imageGrid);
  const masks = await readMasks(frames, format, grid, meaning, frameBitsOf(dicom, format, notes));
  const segments = [...new Set([...names.keys(), ...masks.keys()])]
    .filter((label) => label !== meaning.background)
    .sort((a, b) => a - b)
    .map((label) => ({ label, name: names.get(label) || undefined, mask: masks.get(label) ?? emptyMask(grid.size) }));
  warnOfEmptied(
    root.file,
    segments.filter(({ label }) => faint.has(label)),
    threshold,
    warn,
  );
  notes.liesIn(root.text('FrameOfReferenceUID'));
  if (root.hasNewCharacterSet) notes.corrected('character-set');
  return { grid, segments, notes };
}

export function openSeg(dicom: DicomFile): SegmentFile {
  const { file } = dicom.root;
  const [format, frames] = [pixelFormatOf(dicom), framesOf(dicom)];
  if (!frames.every((frame) => areParallel(frame, frames[0]))) throw unsupported(file, 'its frames are not parallel');
  return {
    file,
    ownGrid: (assume) => gridOfFrames(frames, format, new Notes(assume)),
    async segmentsOn(options) {
      const [own, { imageGrid }] = [await readSegments(dicom, frames, options), options];
      if (!imageGrid || placementOn(own.grid, imageGrid).driftVoxels > SILENT_DRIFT_VOXELS) return own;
      const grid = grownToCover(imageGrid, own.grid);
      requireSizeWithinLimit(file, grid.size, 'it lies so far from the image that both need a grid of');
      return {
        ...own,
        grid,
        segments: own.segments.map((one) => ({ ...one, mask: moveMask(one.mask, own.grid, grid) })),
      };
    },
  };
}
