// The cases that one set of files stands for: one for each label or all labels together, and one for each object.
import { range } from '../base/collections.js';
import { InputError, quiet } from '../base/input-error.js';
import { formatOf } from '../formats/endings.js';
import { folded, isAll, labelsOf, lacksLabel, singleLabel, type Label } from './labels.js';
import { labelFilesOf, loadCase } from './load.js';
import { objectsOf } from './objects.js';
import type { PairFiles } from './pair-files.js';
import type { RecentFiles } from './recent-files.js';
import { labelOfText, type CaseSource, type NamedLabel } from './source.js';

/** The labels that a data set names. */
export type KnownLabels = ReadonlyMap<string, Label>;

const meantBy = (given: Label | undefined, known: KnownLabels): Label | undefined =>
  [...known].find(([name]) => typeof given === 'string' && folded(name) === folded(given))?.[1] ?? given;

const knownName = (label: Label, known: KnownLabels): string | undefined =>
  [...known].find(([, number]) => number === label)?.[0];

/** A case's reference with all of its labels. Without an image, contours take their grid from the initial mask. */
async function referenceOf(source: CaseSource, recent: RecentFiles): Promise<PairFiles> {
  if ('generate' in source) return labelFilesOf(source, quiet);
  const hasOwnGrid = (formatOf(source.reference) ?? 'dicom') !== 'dicom';
  return labelFilesOf(source.image || hasOwnGrid ? { ...source, initial: undefined } : source, quiet, recent);
}

/** Whether a case's reference has no voxel of its label. */
export const lacksItsLabel = async (source: CaseSource, recent: RecentFiles): Promise<boolean> =>
  singleLabel(source.label) !== undefined &&
  lacksLabel(await referenceOf(source, recent), source.label) &&
  // The initial mask may know the number of a name.
  lacksLabel(await labelFilesOf(source, quiet, recent), source.label);

/** The case itself or, for a list or the label `all`, one for each label. */
export async function byLabel(
  whole: CaseSource,
  label: Label | readonly Label[] | undefined,
  known: KnownLabels,
  recent: RecentFiles,
): Promise<CaseSource[]> {
  const source = 'generate' in whole ? whole : { ...whole, segLabel: meantBy(whole.segLabel, known) };
  const withLabel = (one: Label | undefined): CaseSource => {
    const meant = meantBy(one, known);
    return { ...source, label: meant, labelName: meant === undefined ? undefined : knownName(meant, known) };
  };
  const caseOf = (one: Label): CaseSource => {
    const own = withLabel(one);
    return { ...own, name: `${source.name}:${own.labelName ?? one}` };
  };
  if (typeof label === 'object') return label.map(caseOf);
  if (!isAll(label)) return [withLabel(label)];
  const labels = labelsOf((await referenceOf({ ...source, label }, recent)).reference);
  return labels.length === 0 ? [{ ...source, label: undefined }] : labels.map(caseOf);
}

/** One case of several labels: by default of all. A flag or a table's cell lists them with commas. */
export function withLabelsTogether(
  source: CaseSource,
  label: Label | readonly Label[] = 'all',
  known: KnownLabels,
): CaseSource {
  if ('segLabel' in source && source.segLabel !== undefined) {
    const problem = `in case "${source.name}", seg_label does not go with labels that are corrected together`;
    throw new InputError({ problem, remedy: 'Give the labels the same numbers or names in both files.' });
  }
  const named = (one: Label): NamedLabel => ({ label: one, name: knownName(one, known) });
  if (typeof label !== 'object' && isAll(label)) {
    const numbers = [...known].flatMap(([name, one]) =>
      typeof one === 'number' && one > 0 && name !== 'ignore' ? one : [],
    );
    return { ...source, label: 'all', together: numbers.map(named) };
  }
  const listed = typeof label === 'string' ? label.split(',').map((text) => labelOfText(text.trim())) : [label].flat();
  const labels = new Set(listed.map((one) => meantBy(one, known) ?? one));
  return { ...source, label: undefined, together: [...labels].map(named) };
}

/** A case for each connected part of the reference, largest first. */
export async function byObject(source: CaseSource, recent: RecentFiles): Promise<CaseSource[]> {
  const whole = await loadCase({ ...source, flaws: undefined }, { warn: quiet, image: false, recent });
  return range(objectsOf(whole).length).map((i) => ({ ...source, name: `${source.name}:${i + 1}`, object: i + 1 }));
}
