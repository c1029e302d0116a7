// Which voxels of two files a label means.
import { groupBy } from '../base/collections.js';
import { InputError, quiet, type Warn } from '../base/input-error.js';
import { foregroundOf, type LabelMap } from '../formats/label-map.js';
import type { Segment } from '../formats/volume-file.js';
import { isEmpty, type Mask } from '../volume/mask.js';
import type { MaskOptions } from './source.js';

export type Label = number | string;

interface Maps {
  readonly reference: LabelMap;
  readonly segmentation?: LabelMap;
}

const MAX_LISTED = 40;

export const folded = (name: string): string => name.normalize().trim().toLowerCase();

/** Whether a label asks for each label of the reference in turn. */
export const isAll = (label: Label | undefined): boolean => typeof label === 'string' && folded(label) === 'all';

/** The label, unless it stands for several in turn. */
export const singleLabel = (label: Label | undefined): Label | undefined => (isAll(label) ? undefined : label);

export const numbersIn = (label: Label): number[] => `${label}`.split('+').map(Number);

/** Segments that share a name are told apart by their order, as "Lung (1)" and "Lung (2)". */
const numberedName = (segment: Segment, { segments }: LabelMap): string =>
  `${segment.name} (${segments.filter(({ name }) => name === segment.name).indexOf(segment) + 1})`;

const hasNumberedName = (segment: Segment, map: LabelMap, wanted: Label): boolean =>
  typeof wanted === 'string' &&
  folded(wanted).startsWith(`${folded(segment.name ?? '')} (`) &&
  folded(wanted) === folded(numberedName(segment, map));

/** Whether a label picks one of several segments of one name. */
export const isNumberedName = (map: LabelMap, label: Label): boolean =>
  map.segments.some((segment) => hasNumberedName(segment, map, label));

/** A number means a label. Text means a name as spelt, or in any letter case, or else the labels that it spells. */
function segmentsOf(map: LabelMap, wanted: Label, byNameOnly = false): Segment[] {
  const tests: ((segment: Segment) => boolean)[] = [
    ({ name }) => name === wanted,
    ({ name }) => name !== undefined && typeof wanted === 'string' && folded(name) === folded(wanted),
    (segment) => hasNumberedName(segment, map, wanted),
    ({ label }) => !byNameOnly && numbersIn(wanted).includes(label),
  ];
  return tests.map((test) => map.segments.filter(test)).find((found) => found.length > 0) ?? [];
}

const hasNames = ({ segments }: LabelMap): boolean => segments.some(({ name }) => name !== undefined);

/** Segments may be named with numbers, as teeth are. A number that no segment has as its label means that name. */
export function meantIn(map: LabelMap, label: Label | undefined, warn: Warn): Label | undefined {
  const named = map.segments.find(({ name }) => name === `${label}`);
  const numbered = map.segments.find((segment) => segment.label === label);
  if (!named || typeof label !== 'number') return label;
  if (numbered && named.label !== label) {
    warn(`${map.file}: label ${label} is ${listOf([numbered])}. The segment named "${label}" is label ${named.label}.`);
  }
  return numbered ? label : named.name;
}

/** The segments of `map` that a label means. A file without names goes by the number that a name has in `other`. */
export function match(map: LabelMap, wanted: Label | undefined, other?: LabelMap): readonly Segment[] {
  if (wanted === undefined || map.thresholded) return map.segments;
  if (hasNames(map) && other?.segments.some(({ name }) => name === wanted)) return segmentsOf(map, wanted, true);
  const named = other && hasNames(other) && !hasNames(map) ? segmentsOf(other, wanted) : [];
  return segmentsOf(
    map,
    named.length > 0 && typeof wanted === 'string' ? named.map(({ label }) => label).join('+') : wanted,
  );
}

function listOf(segments: readonly Segment[]): string {
  const texts = segments.map(({ label, name }) =>
    name === undefined ? `${label}` : `${label} ${JSON.stringify(name)}`,
  );
  const rest = texts.length > MAX_LISTED ? ` and ${texts.length - MAX_LISTED} more` : '';
  return texts.slice(0, MAX_LISTED).join(', ') + rest;
}

const filled = (segments: readonly Segment[]): Segment[] => segments.filter(({ mask }) => !isEmpty(mask));

/** What `--label all` stands for: each segment that has voxels, by its name where it has one. */
export function labelsOf(map: LabelMap, segments = map.segments): Label[] {
  const byName = groupBy(map.segments, ({ name }) => name);
  const isShared = (name?: string): boolean => Boolean(name) && byName.get(name)?.length !== 1;
  return [
    ...new Set(filled(segments).map((one) => (isShared(one.name) ? numberedName(one, map) : one.name || one.label))),
  ];
}

/** The name of the one structure that a label means, where the reference or else the segmentation gives one. */
export function nameOfLabel({ reference, segmentation }: Maps, label?: Label): string | undefined {
  const meant = meantIn(reference, label, quiet);
  const own = filled(match(reference, meant, segmentation));
  if (own.length !== 1) return undefined;
  return (
    own[0].name ||
    (segmentation && typeof meant === 'string' && segmentsOf(segmentation, meant, true).at(0)?.name) ||
    undefined
  );
}

/** Whether a reference has no voxel of a label that is asked for. */
export const lacksLabel = ({ reference, segmentation }: Maps, label?: Label): boolean =>
  singleLabel(label) !== undefined &&
  filled(match(reference, meantIn(reference, label, quiet), segmentation)).length === 0;

/** The labels of a segmentation that its reference lacks, as a list for a message. */
export const labelsOnlyIn = (seg: LabelMap, reference: LabelMap): string =>
  listOf(
    filled(seg.segments).filter(
      ({ label, name }) => !seg.thresholded && match(reference, name ?? label, seg).length === 0,
    ),
  );

function requireSegments(
  map: LabelMap,
  label: Label | undefined,
  subject: string,
  other?: LabelMap,
): readonly Segment[] {
  const segments = match(map, label, other);
  if (label === undefined || filled(segments).length > 0) return segments;
  const present = filled(map.segments);
  const several = /[,; ]\s*\d/.test(`${label}`) ? ' 1+2 joins labels, and "all" takes each in turn.' : '';
  const choice = `Set --label, or the case's label, to one of: ${listOf(present)}.${several}`;
  const remedy = present.length > 0 ? choice : 'It is empty; export it again.';
  throw new InputError({ file: map.file, problem: `${subject} has no label ${label}`, remedy });
}

/** The segments that a label means in a file on its own, which must have it. */
export const segmentsOfLabel = (map: LabelMap, label: Label | undefined): readonly Segment[] =>
  requireSegments(map, singleLabel(label), 'the file');

function maskOf(map: LabelMap, segments: readonly Segment[], wanted: Label | undefined, warn: Warn): Mask {
  if (wanted !== undefined && segments.length > numbersIn(wanted).length) {
    const hint =
      segments[0].name && segments[0].name === segments[1].name
        ? ` "${numberedName(segments[1], map)}" means one of them.`
        : '';
    warn(`${map.file}: label ${wanted} means several segments, which are joined: ${listOf(segments)}.${hint}`);
  }
  return foregroundOf({ ...map, segments });
}

/** The reference's mask of a label, which it must have. */
export function referenceMask(
  reference: LabelMap,
  seg: LabelMap | undefined,
  { label }: MaskOptions,
  warn: Warn,
): Mask {
  const segments = requireSegments(reference, label, 'the reference', seg);
  const joined = label === undefined || reference.thresholded ? [] : numbersIn(label);
  if (joined.length > 1 && joined.every(Number.isInteger)) {
    const absent = joined.filter((number) => !filled(segments).some((segment) => segment.label === number));
    if (absent.length > 0) warn(`${reference.file}: of the labels ${label}, the reference lacks ${absent.join(', ')}.`);
  }
  return maskOf(reference, segments, label, warn);
}

/** A name that reaches a file without names by a number which, in the layers of `named`, another segment had first. */
function sharedNumber(named: LabelMap, plain: LabelMap, label: Label): string | undefined {
  if (typeof label !== 'string' || hasNames(plain) || plain.thresholded) return undefined;
  const meant = segmentsOf(named, label).at(0);
  const first = named.segments.find((segment) => segment.label === meant?.label);
  if (!first || first === meant) return undefined;
  return `${plain.file}: it has no names, so its label ${first.label} is taken for "${label}", but in ${named.file} that is also "${first.name}".`;
}

/** A number whose name in the reference belongs to another segment of the segmentation. */
function otherNumber(seg: LabelMap, reference: LabelMap, label: Label): string | undefined {
  const names = segmentsOf(reference, label).flatMap(({ name }) => (name ? folded(name) : []));
  const taken = segmentsOf(seg, label);
  const passed = seg.segments.filter((one) => names.includes(folded(one.name ?? '')) && !taken.includes(one));
  if (taken.every(({ name }) => names.includes(folded(name ?? ''))) || passed.length === 0) return undefined;
  return `${seg.file}: label ${label} is ${listOf(taken)} here, while the reference's name for it is that of ${listOf(passed)}.`;
}

/** The segmentation's mask of a label: empty, and so a miss, if it lacks the label. */
export function segmentationMask(seg: LabelMap, reference: LabelMap, options: MaskOptions, warn: Warn): Mask {
  const label = options.segLabel ?? options.label;
  const segments = match(seg, label, reference);
  const others = segments.length === 0 && label !== undefined ? labelsOnlyIn(seg, reference) : '';
  if (segments.length === 0 && typeof label === 'string' && options.segLabel !== undefined && !hasNames(seg)) {
    warn(`${seg.file}: it has no names, so "${label}" counts as a miss. Its labels are ${listOf(seg.segments)}.`);
  } else if (others) {
    const hint = `If it goes by another label here (${others}), give --seg-label.`;
    warn(`${seg.file}: there is no label ${label}, which counts as a miss. ${hint}`);
  }
  if (label !== undefined && options.segLabel === undefined) {
    const doubt =
      sharedNumber(reference, seg, label) ?? sharedNumber(seg, reference, label) ?? otherNumber(seg, reference, label);
    if (doubt) warn(`${doubt} If that is wrong, give both --label and --seg-label.`);
  }
  return maskOf(seg, segments, label, warn);
}
