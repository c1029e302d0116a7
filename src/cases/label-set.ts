// The labels of a reference and an initial mask that are corrected together, as two label maps on one grid.
import { InputError } from '../base/input-error.js';
import { sum } from '../base/summary-statistics.js';
import { foregroundOf, type LabelMap } from '../formats/label-map.js';
import type { Segment } from '../formats/volume-file.js';
import { anyLabel, type LabelMasks } from '../volume/label-masks.js';
import { intersect } from '../volume/mask-algebra.js';
import { emptyMask, isEmpty, voxelCount } from '../volume/mask.js';
import type { CaseLabels } from './case.js';
import type { FileMask } from './common-grid.js';
import { isAll, labelsOf, match, meantIn, numbersIn, segmentsOfLabel } from './labels.js';
import { onGridOfPair, type MaskPair } from './mask-pair.js';
import type { PairFiles, PairOptions } from './pair-files.js';
import type { NamedLabel } from './source.js';

/** Editors are given a label map in at most 16 bits. */
const MAX_LABEL_VALUE = 2 ** 16 - 1;
/** Each label is measured at every step, and has a row and a curve. */
const MAX_LABELS_TOGETHER = 1000;

/** The segments that one label stands for in each file. */
interface Chosen {
  readonly value: number;
  readonly name: string | undefined;
  readonly reference: readonly Segment[];
  readonly initial: readonly Segment[];
}

/** A number that the reference lacks is still a label that the editor may use. An unknown name is a slip. */
function chosenBy({ label: written, name }: NamedLabel, files: PairFiles, { warn }: PairOptions): Chosen {
  const label = meantIn(files.reference, written, warn) ?? written;
  const reference = match(files.reference, label, files.segmentation);
  const initial = files.segmentation ? match(files.segmentation, label, files.reference) : [];
  const [first] = [...reference, ...initial] as (Segment | undefined)[];
  const [number] = numbersIn(label);
  if (!first && !Number.isInteger(number)) segmentsOfLabel(files.reference, label);
  if (!first && name === undefined) warn(`${files.reference.file}: there is no label ${label}, so it is not scored.`);
  return { value: first?.label ?? number, name: name ?? reference.at(0)?.name ?? first?.name, reference, initial };
}

/** With the label `all`, also the labels that only the initial mask has: the user has to remove them. */
function allChosen(listed: readonly NamedLabel[], files: PairFiles, options: PairOptions): Chosen[] {
  const chosen = listed.map((each) => chosenBy(each, files, options));
  if (!isAll(options.label)) return chosen;
  for (const [role, map] of [
    ['reference', files.reference],
    ['initial', files.segmentation],
  ] as const) {
    const taken = new Set(chosen.flatMap((each) => each[role]));
    const rest = map
      ? labelsOf(
          map,
          map.segments.filter((segment) => !taken.has(segment)),
        )
      : [];
    requireFewEnough(chosen.length + rest.length, map?.file);
    chosen.push(...rest.map((label) => chosenBy({ label }, files, options)));
  }
  return chosen;
}

function requireFewEnough(count: number, file: string | undefined): void {
  if (count <= MAX_LABELS_TOGETHER) return;
  const problem = `it has ${count} labels, and at most ${MAX_LABELS_TOGETHER} are corrected together`;
  throw new InputError({ file, problem, remedy: 'List the labels that you mean.' });
}

/** Segments in different layers of a file may have one number. The later ones then get numbers that are free. */
function withOwnValues(chosen: readonly Chosen[], file: string): Chosen[] {
  let free = Math.max(...chosen.map(({ value }) => value));
  const distinct = chosen.map((each, i) =>
    chosen.findIndex(({ value }) => value === each.value) < i ? { ...each, value: ++free } : each,
  );
  const unfit = distinct.find(({ value }) => value < 1 || value > MAX_LABEL_VALUE);
  if (!unfit) return distinct.sort((a, b) => a.value - b.value);
  const remedy = `Labels that are corrected together are numbered from 1 to ${MAX_LABEL_VALUE}.`;
  throw new InputError({ file, problem: `label ${unfit.value} cannot be corrected together with others`, remedy });
}

function requireDisjoint(masks: LabelMasks, names: CaseLabels['names'], file: string): void {
  const entries = [...masks];
  if (voxelCount(anyLabel(masks)) === sum(entries.map(([, mask]) => voxelCount(mask)))) return;
  for (const [i, [label, mask]] of entries.entries()) {
    const other = entries.slice(i + 1).find((entry) => !isEmpty(intersect(mask, entry[1])));
    if (!other) continue;
    const problem = `the labels ${names.get(label)} and ${names.get(other[0])} overlap, and a label map gives a voxel one label`;
    throw new InputError({ file, problem, remedy: 'List labels that do not overlap, or leave out "together".' });
  }
}

export function labelSetOf(
  files: PairFiles,
  listed: readonly NamedLabel[],
  options: PairOptions,
): Pick<MaskPair, 'grid' | 'ignored'> & { readonly labels: CaseLabels } {
  const { reference, segmentation } = files;
  const found = allChosen(listed, files, options);
  // An empty reference is refused by the caller, which needs some label to see that.
  const chosen = withOwnValues(
    found.length > 0 ? found : [{ value: 1, name: '', reference: [], initial: [] }],
    reference.file,
  );
  const ofOneStructure = [reference, segmentation].find((map) => map?.thresholded);
  if (ofOneStructure && chosen.length > 1) {
    const problem = 'it holds the probabilities of one structure, so it cannot give several labels';
    throw new InputError({ file: ofOneStructure.file, problem, remedy: 'Give a label map, or leave out "together".' });
  }
  const inFile = (map: LabelMap | undefined, role: 'reference' | 'initial'): FileMask[] =>
    map ? chosen.map((each) => ({ ...map, mask: foregroundOf({ ...map, segments: each[role] }) })) : [];
  const { grid, masks, ignored } = onGridOfPair(
    [...inFile(reference, 'reference'), ...inFile(segmentation, 'initial')],
    files,
    options,
  );
  const labels = {
    names: new Map(chosen.map(({ value, name }) => [value, name || `${value}`])),
    reference: new Map(chosen.map(({ value }, i) => [value, masks[i]])),
    initial: new Map(chosen.map(({ value }, i) => [value, masks.at(chosen.length + i) ?? emptyMask(grid.size)])),
  };
  requireDisjoint(labels.reference, labels.names, reference.file);
  if (segmentation) requireDisjoint(labels.initial, labels.names, segmentation.file);
  return { grid, labels, ...(ignored && { ignored }) };
}
