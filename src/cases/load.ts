import { InputError, quiet, type Warn } from '../base/input-error.js';
import type { Correction } from '../formats/corrections.js';
import { foregroundOf, type LabelMap } from '../formats/label-map.js';
import { openImage, openVolume, readImage } from '../formats/read.js';
import { hasVoxels } from '../formats/volume-file.js';
import { AXES, perAxis, voxelsIn, type Grid } from '../volume/grid.js';
import { anyLabel, mapLabels, withLabel, type LabelMasks } from '../volume/label-masks.js';
import { placeBox, placementOn } from '../volume/lattice.js';
import { boundingBox, emptyMask, isEmpty, type Mask } from '../volume/mask.js';
import { initialLabels, referenceLabels, type Case } from './case.js';
import { readChannels } from './channels.js';
import { withFlaws } from './flaws.js';
import { labelSetOf } from './label-set.js';
import { isNumberedName, nameOfLabel } from './labels.js';
import { wholePairOf } from './mask-pair.js';
import { caseOfObject } from './objects.js';
import { readPairFiles, type PairFiles } from './pair-files.js';
import { generateCase } from './phantom.js';
import { RecentFiles } from './recent-files.js';
import type { CaseSource, FileSource, GeneratedSource } from './source.js';

export interface LoadOptions {
  readonly warn: Warn;
  /** False takes the image's grid, but leaves its voxels out. */
  readonly image?: boolean;
  /** Given to the loading of one case after another, it lets the labels of a scan share one reading of its files. */
  readonly recent?: RecentFiles;
}

/** Whether a reference is cropped to its foreground, and a side of that crop is also one of the case's grid. */
function showsItsEnds(reference: LabelMap, grid: Grid): boolean {
  const box = boundingBox(foregroundOf(reference));
  if (!box || voxelsIn(box.size) < voxelsIn(reference.grid.size)) return false;
  const { start, size } = placeBox(box, placementOn(reference.grid, grid));
  return AXES.some(
    (axis) => grid.size[axis] > 1 && (start[axis] === 0 || start[axis] + size[axis] === grid.size[axis]),
  );
}

type CaseMasks = Pick<Case, 'grid' | 'reference' | 'initial' | 'labels' | 'ignored' | 'labelName'>;

function chosenMasks(files: PairFiles, source: CaseSource, warn: Warn): CaseMasks {
  if (!source.together) {
    const { segmentation, ...pair } = wholePairOf(files, { ...source, warn });
    const labelName = source.labelName ?? nameOfLabel(files, source.label);
    return { ...pair, initial: segmentation, ...(labelName && { labelName }) };
  }
  const { labels, ...common } = labelSetOf(files, source.together, { ...source, warn });
  return { ...common, labels, reference: anyLabel(labels.reference), initial: anyLabel(labels.initial) };
}

/** A case's masks, if they are fit for a simulation. */
export function masksOfCase(files: PairFiles, source: FileSource, warn: Warn): CaseMasks {
  const masks = chosenMasks(files, source, warn);
  if (isEmpty(masks.reference)) {
    const remedy = `${files.reference.thresholded ? 'Lower --threshold' : 'Export it again'}, or leave the case out.`;
    const problem = source.together?.length
      ? 'the reference has none of the labels'
      : 'the reference is empty: it has no foreground';
    throw new InputError({ file: source.reference, problem, remedy });
  }
  if (!files.image && showsItsEnds(files.reference, masks.grid)) {
    const problem = 'the reference is cropped to its foreground, so the grid tells the editor where the object ends';
    warn(`${source.reference}: ${problem}. Give the image too.`);
  }
  return masks;
}

/** A generated case as if its masks had been read, so that labels are chosen from it as from files. */
function asFiles(generated: Case): PairFiles {
  const mapOf = (masks: LabelMasks): LabelMap => ({
    file: generated.name,
    grid: generated.grid,
    segments: [...masks].map(([label, mask]) => ({ label, name: generated.labels?.names.get(label), mask })),
  });
  return { reference: mapOf(referenceLabels(generated)), segmentation: mapOf(initialLabels(generated)) };
}

/** A case's reference and initial mask with all of their labels. */
export const labelFilesOf = async (source: CaseSource, warn: Warn, recent?: RecentFiles): Promise<PairFiles> =>
  'generate' in source
    ? asFiles(generateCase(source.name, source.generate))
    : readPairFiles(source.initial, source.reference, { ...source, warn, recent });

async function imagesOf(
  source: FileSource,
  { image }: PairFiles,
  grid: Grid,
  warn: Warn,
): Promise<Pick<Case, 'image' | 'channels'>> {
  if (!source.channels) return { image: image ? await readImage(image, grid) : null };
  const channels = await readChannels(source.channels, grid, warn, source.assume);
  return { image: channels[0].image, channels };
}

/** The corrections that can have changed this case. Names matter only where a label is asked for by its name. */
function correctionsOf({ corrections = [], reference }: PairFiles, { label, segLabel }: FileSource): Correction[] {
  const isByName = [label, segLabel].some((one) => typeof one === 'string');
  const own = corrections.filter((key) => isByName || (key !== 'nifti-names' && key !== 'character-set'));
  return [...new Set(label !== undefined && isNumberedName(reference, label) ? [...own, 'same-names' as const] : own)];
}

async function readCase(source: FileSource, options: LoadOptions): Promise<Case> {
  const { warn, recent = new RecentFiles() } = options;
  const files = await labelFilesOf(source, warn, recent);
  const { grid, ...masks } = masksOfCase(files, source, warn);
  const causes = [source.image, source.channel, source.channels, source.assume, grid];
  const images =
    options.image === false
      ? { image: null }
      : await recent.read('voxels', causes, warn, (own) => imagesOf(source, files, grid, own));
  const corrections = correctionsOf(files, source);
  const fileGrid = (files.image ?? files.reference).grid;
  // NIfTI keeps a spacing in 32 bits. With the same digits from every format, ties between distances fall alike.
  const spacingMm = perAxis((axis) => Math.fround(grid.spacingMm[axis]));
  return {
    name: source.name,
    grid: { ...grid, spacingMm },
    fileGrid,
    ...images,
    ...masks,
    ...(corrections.length > 0 && { corrections }),
  };
}

function generatedCase(source: GeneratedSource, { warn, image: withImage }: LoadOptions): Case {
  const generated = generateCase(source.name, source.generate);
  const { name, grid, fileGrid, image } = generated;
  const masks = chosenMasks(asFiles(generated), source, warn);
  if (isEmpty(masks.reference)) {
    throw new InputError({
      file: name,
      problem: 'the generated case has none of the labels',
      remedy: 'Give "label: all".',
    });
  }
  return { ...masks, name, grid, fileGrid, image: withImage === false ? null : image };
}

/** The case with each label's initial mask made from its reference. A later label takes voxels from an earlier one. */
function withInitial(theCase: Case, initialOf: (reference: Mask) => Mask): Case {
  const { labels, reference, grid } = theCase;
  if (!labels) return { ...theCase, initial: initialOf(reference) };
  const initial = [...labels.reference].reduce<LabelMasks>(
    (masks, [label, mask]) => withLabel(masks, label, initialOf(mask)),
    mapLabels(labels.reference, () => emptyMask(grid.size)),
  );
  return { ...theCase, initial: anyLabel(initial), labels: { ...labels, initial } };
}

export async function loadCase(source: CaseSource, options: LoadOptions): Promise<Case> {
  const whole = 'generate' in source ? generatedCase(source, options) : await readCase(source, options);
  const theCase = source.object === undefined ? whole : caseOfObject(whole, source.object);
  const { flaws, start } = source;
  if (start) return { ...withInitial(theCase, ({ size }) => emptyMask(size)), start };
  return flaws ? withInitial(theCase, (mask) => withFlaws(mask, theCase.grid, theCase.name, flaws)) : theCase;
}

/** Every file whose bytes decide the case: also those that a detached header names, and a series' slices. */
export async function filesOf(source: CaseSource): Promise<string[]> {
  if ('generate' in source) return [];
  const masks = [source.reference, source.initial].filter((path) => path !== undefined);
  const volumes = await Promise.all([
    ...(source.image === undefined ? [] : [openImage(source.image, quiet, source.channel, source.assume)]),
    ...(source.channels ?? []).slice(1).map(({ image, channel }) => openImage(image, quiet, channel, source.assume)),
    ...masks.map((path) => openVolume(path, quiet, source.assume)),
  ]);
  return [...new Set(volumes.flatMap((volume) => (hasVoxels(volume) && volume.parts) || volume.file))];
}
