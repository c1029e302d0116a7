import { basename } from 'node:path';
import { groupBy } from '../base/collections.js';
import { InputError, quiet, type Warn } from '../base/input-error.js';
import { partialMean } from '../base/summary-statistics.js';
import { pairUp, volumesIn, warnOfSkipped } from '../cases/finders/pairing.js';
import { isAll, labelsOf, labelsOnlyIn, lacksLabel } from '../cases/labels.js';
import { loadMaskPair, pairOf, readPairFiles, type MaskPair } from '../cases/mask-pair.js';
import { onceEach, Problems } from '../cases/problems.js';
import type { FileSource, MaskOptions } from '../cases/source.js';
import { areFoldersOfVolumes, volumeStem } from '../formats/read.js';
import { COMMON_MEASURES, OBJECT_MEASURES, type PairMeasureKey } from '../measures/keys.js';
import { measureMasks, nullReason, type MeasureSettings } from '../measures/measure.js';
import { maskOptionsOf } from '../schemas/common.js';
import { measureOptions, type Measurement, type MeasureOptions, type MeasureTable } from '../schemas/measure.js';
import type { Read } from '../schemas/options.js';
import { isEmpty } from '../volume/mask.js';

type Settings = MaskOptions &
  MeasureSettings &
  Pick<Read<typeof measureOptions>, 'image'> & { measures: readonly PairMeasureKey[]; warn: Warn };
type Row = MeasureTable['rows'][number];

/** The measures that some options ask for. */
export function measuresOf({ measures = COMMON_MEASURES, objects, match }: MeasureOptions): PairMeasureKey[] {
  const keys = new Set([...measures, ...(objects ? OBJECT_MEASURES : [])]);
  if (match !== undefined && !OBJECT_MEASURES.some((key) => keys.has(key))) {
    throw new InputError({ problem: 'match is a setting of the measures of objects', remedy: 'Add --objects.' });
  }
  return [...keys];
}

function settingsOf(given: MeasureOptions): Settings {
  const options = measureOptions.read(given);
  const { match, image, tolerance, odet_exponent, odet_scale, warn = quiet } = options;
  const ofMeasures = { toleranceMm: tolerance, odetExponent: odet_exponent, odetScaleMm: odet_scale, match };
  return { ...maskOptionsOf(options), ...ofMeasures, measures: measuresOf(options), image, warn: onceEach(warn) };
}

function measurePair({ segmentation, reference, grid }: MaskPair, options: Settings): Measurement {
  const values = measureMasks(segmentation, reference, grid.spacingMm, options.measures, options);
  const reason = nullReason(segmentation, reference);
  return reason === null ? values : { ...values, null_reason: reason };
}

/** The measures of one segmentation against its reference. */
export async function measure(
  segmentation: string,
  reference: string,
  options: MeasureOptions = {},
): Promise<Measurement> {
  const settings = settingsOf(options);
  return measurePair(await loadMaskPair(segmentation, reference, settings), settings);
}

/** Null for a case whose reference lacks the label, if it `mayLack` it. */
async function rowsOf(
  { name, initial, reference }: FileSource,
  options: Settings,
  mayLack: boolean,
): Promise<Row[] | null> {
  const files = await readPairFiles(initial, reference, options);
  if (mayLack && lacksLabel(files, options.label)) return null;
  const isEach = isAll(options.label);
  const extra = isEach && files.segmentation ? labelsOnlyIn(files.segmentation, files.reference) : '';
  if (extra) options.warn(`${initial}: the reference lacks these labels, so they have no row: ${extra}.`);
  return (isEach ? labelsOf(files.reference) : [options.label]).map((label) => {
    const pair = pairOf(files, { ...options, label });
    const missed = isEmpty(pair.segmentation) && !isEmpty(pair.reference);
    return { case: name, label: label ?? null, ...measurePair(pair, options), missed };
  });
}

/** Whether the arguments stand for several rows, and so for `measureTable`. */
export const isTable = async (segmentation: string, reference: string, { label }: MaskOptions): Promise<boolean> =>
  isAll(label) || areFoldersOfVolumes(segmentation, reference);

async function pairsOf(segmentation: string, reference: string, problems: Problems, warn: Warn): Promise<FileSource[]> {
  if (!(await areFoldersOfVolumes(segmentation, reference))) {
    return [{ name: volumeStem(basename(reference)) ?? basename(reference), reference, initial: segmentation }];
  }
  const references = { where: reference, files: volumesIn(reference) };
  warnOfSkipped(references, warn);
  const partners = {
    role: 'initial',
    noun: 'segmentation',
    where: segmentation,
    files: volumesIn(segmentation),
  } as const;
  return pairUp(references, [partners], problems, 'Add that file, or move this one away.');
}

/** A row for each pair of files of one name in two folders, or for two files; with the label `all`, for each label. */
export async function measureTable(
  segmentations: string,
  references: string,
  options: MeasureOptions = {},
): Promise<MeasureTable> {
  const settings = settingsOf(options);
  const { measures, warn } = settings;
  const problems = new Problems();
  const rows: Row[] = [];
  const lacking: FileSource[] = [];
  for (const pair of await pairsOf(segmentations, references, problems, warn)) {
    const own = await problems.attempt(() => rowsOf(pair, settings, true));
    if (own === null) lacking.push(pair);
    else rows.push(...(own ?? []));
  }
  // A label that no case has is a slip. Measuring it refuses it, with the labels that there are.
  if (rows.length === 0) for (const pair of lacking) await problems.attempt(() => rowsOf(pair, settings, false));
  if (rows.length + problems.count === 0) {
    problems.add({ file: references, problem: 'the reference is empty: it has no label', remedy: 'Export it again.' });
  }
  problems.throwAny();
  const without_label = lacking.map(({ name }) => name);
  if (lacking.length > 0)
    warn(`These cases have no row, since their reference has no label ${settings.label}: ${without_label.join(', ')}.`);
  const labels = [...groupBy(rows, ({ label }) => label)].map(([label, own]) => ({
    label,
    cases: own.length,
    misses: own.filter(({ missed }) => missed).length,
    means: Object.fromEntries(measures.map((key) => [key, partialMean(own.map((row) => row[key] ?? null))])),
  }));
  return { rows, labels, ...(lacking.length > 0 && { without_label }) };
}
