// The masks that a ledger names, on one grid.
import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { InputError, quiet, type Warn } from '../../base/input-error.js';
import { largest } from '../../base/summary-statistics.js';
import { onCommonGrid } from '../../cases/common-grid.js';
import { withGridOf } from '../../cases/headers.js';
import { isAll, labelsOf, match, segmentationMask, segmentsOfLabel, singleLabel } from '../../cases/labels.js';
import type { Label } from '../../cases/labels.js';
import { filesOf } from '../../cases/load.js';
import { onceEach } from '../../cases/problems.js';
import type { MaskOptions } from '../../cases/source.js';
import { readLabelMap, type LabelMap } from '../../formats/label-map.js';
import { openImage, openVolume } from '../../formats/read.js';
import type { LabelMapOptions, VoxelFile } from '../../formats/volume-file.js';
import type { Grid } from '../../volume/grid.js';
import { ONLY_LABEL, type LabelMasks } from '../../volume/label-masks.js';
import { isEmpty, type Mask } from '../../volume/mask.js';
import type { Entry, Ledger } from './ledger.js';

export interface ReadOptions extends Omit<MaskOptions, 'segLabel'> {
  readonly warn: Warn;
}

interface EntryMasks {
  readonly grid: Grid;
  /** The grid of the image or, without one, of the first mask, as its file has it. */
  readonly fileGrid: Grid;
  /** For each row. With the label `all` they have every label of `present`, and else the one `ONLY_LABEL`. */
  readonly masks: readonly LabelMasks[];
  /** The labels that the files hold, each with its name or else its number. */
  readonly present: ReadonlyMap<number, Label>;
  readonly image: VoxelFile | undefined;
}

/** Does some work on a row's files, and names the row in whatever is wrong with them. */
export async function onRow<Result>({ file }: Ledger, { line }: Entry, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(
      error.problems.map((problem) => ({
        ...problem,
        file: [`${file}:${line}`, problem.file ?? []].flat().join(': '),
      })),
    );
  }
}

/** Ledgers in which some mask has been seen to have the label. */
const withLabel = new WeakMap<Ledger, MaskOptions['label']>();

const imageOf = (ledger: Ledger, entry: Entry, { warn, assume }: ReadOptions): Promise<VoxelFile | undefined> =>
  onRow(ledger, entry, async () => (entry.image ? openImage(entry.image, warn, undefined, assume) : undefined));

const labelMapOf = (ledger: Ledger, entry: Entry, options: LabelMapOptions): Promise<LabelMap> =>
  onRow(ledger, entry, async () => readLabelMap(await openVolume(entry.mask, options.warn, options.assume), options));

/** Reads masks until one has the label. */
async function anyMaskHasLabel(ledger: Ledger, { label, threshold, assume }: ReadOptions): Promise<boolean> {
  if (withLabel.get(ledger) === label) return true;
  const warn = quiet;
  for (const entry of ledger.entries) {
    const imageGrid = (await imageOf(ledger, entry, { warn, assume }))?.grid;
    const map = await labelMapOf(ledger, entry, { warn, threshold, assume, imageGrid, wanted: label });
    if (isEmpty(segmentationMask(map, map, { label }, warn))) continue;
    withLabel.set(ledger, label);
    return true;
  }
  return false;
}

/** With `--assume geometry`, a mask takes the grid of the image, or of the first mask that it is read with. */
function placedAsAssumed(
  map: LabelMap,
  first: LabelMap | undefined,
  image: VoxelFile | undefined,
  { assume }: ReadOptions,
): LabelMap {
  if (assume?.geometry === 'reference') return first ? withGridOf(map, first) : map;
  if (assume?.geometry !== 'image') return map;
  if (image) return withGridOf(map, image);
  throw new InputError({
    problem: 'geometry=image is assumed, and there is no image',
    remedy: 'Name it under "image".',
  });
}

/** Every label that one of the files has. A file without names goes by the numbers of one that has them. */
function labelsAmong(maps: readonly LabelMap[], named: LabelMap | undefined): Map<number, Label> {
  const labels = new Map<number, Label>();
  for (const map of named ? [named, ...maps] : maps) {
    const taken = new Set([...labels.values()].flatMap((label) => match(map, label, named)));
    for (const label of labelsOf({ ...map, segments: map.segments.filter((segment) => !taken.has(segment)) })) {
      const [{ label: number }] = match(map, label);
      labels.set(labels.has(number) ? largest([...labels.keys()]) + 1 : number, label);
    }
  }
  return labels;
}

/** Masks of one case. None is a reference, so any may be empty; but a label that the whole ledger lacks is a mistake. */
export async function readEntryMasks(
  ledger: Ledger,
  entries: readonly Entry[],
  options: ReadOptions,
): Promise<EntryMasks> {
  const { label, warn } = options;
  const last = entries[entries.length - 1];
  const image = await imageOf(ledger, last, options);
  const maps: LabelMap[] = [];
  for (const entry of entries) {
    const imageGrid = (image ?? maps.at(0))?.grid;
    const map = await labelMapOf(ledger, entry, { ...options, imageGrid, wanted: singleLabel(label) });
    maps.push(await onRow(ledger, entry, async () => placedAsAssumed(map, maps.at(0), image, options)));
  }
  const named = maps.find(({ segments }) => segments.some(({ name }) => name !== undefined));
  const present = labelsAmong(maps, named);
  const labels = isAll(label) && present.size > 0 ? [...present] : [[ONLY_LABEL, singleLabel(label)] as const];
  // A label that one of two label maps lacks is a difference to measure, and no cause for a warning.
  const maskOf = (map: LabelMap, each: Label | undefined): Mask =>
    segmentationMask(map, named ?? map, { label: each }, isAll(label) ? quiet : warn);
  const files = maps.flatMap((map) => labels.map(([, each]) => ({ ...map, mask: maskOf(map, each) })));
  const filled = maps.find((map) => labelsOf(map).length > 0);
  const isUnknown = filled && files.every(({ mask }) => isEmpty(mask)) && !(await anyMaskHasLabel(ledger, options));
  return onRow(ledger, last, async () => {
    // This refuses the label, and lists those that the file has.
    if (isUnknown) segmentsOfLabel(filled, label);
    const { grid, masks } = onCommonGrid(files, image, { ...options, warn: onceEach(warn) });
    const byLabel = maps.map((_, file) => new Map(labels.map(([key], at) => [key, masks[file * labels.length + at]])));
    return { grid, masks: byLabel, present, fileGrid: (image ?? maps[0]).grid, image };
  });
}

export const digest = (content: string | Buffer): string => createHash('sha256').update(content).digest('base64url');

/** A hash of each file that a mask consists of. */
export async function maskDigests(entry: Entry): Promise<string[]> {
  const files = (await filesOf({ name: entry.case, reference: entry.mask })).filter((path) => statSync(path).isFile());
  return files.map((path) => digest(readFileSync(path)));
}
