// The report's switches. Their names are also those of their parts in an address.
import { ofLabel, PROGRESSES, type Curve, type Progress, type ReportData, type ReportTrial } from './data.js';
import { curvesIn } from './labels.js';

export interface Choice {
  /** `paper` is overlap, Hausdorff distance and largest error together. */
  readonly measure: Curve | 'paper';
  readonly over: Progress;
  /** The name of one label of the label maps; empty for the mean over labels. */
  readonly label: string;
  /** As `tagText` writes it; empty for all cases. */
  readonly tag: string;
  /** The two editors whose difference is plotted; empty for the default. */
  readonly first: string;
  readonly second: string;
  /** Whether that is the difference of their means over the steps, or at the end. */
  readonly by: 'mean' | 'end';
}

export const FIRST_CHOICE: Choice = {
  measure: 'paper',
  over: 'step',
  label: '',
  tag: '',
  first: '',
  second: '',
  by: 'mean',
};

/** Whether a switch has this value. Names of labels, tags and editors are looked up where they are used. */
export function isChoice(data: ReportData, key: keyof Choice, value: string): boolean {
  if (value === FIRST_CHOICE[key]) return true;
  const known: Partial<Record<keyof Choice, readonly string[]>> = {
    measure: curvesIn(data),
    over: PROGRESSES,
    by: ['end'],
  };
  return known[key]?.includes(value) ?? true;
}

export const leadingCurve = ({ measure }: Choice): Curve => (measure === 'paper' ? 'jaccard' : measure);

export const tagText = (tag: string, value: string): string => `${tag}: ${value}`;

export const tagsOf = ({ tags = {} }: ReportTrial): string[] =>
  Object.entries(tags).map(([tag, value]) => tagText(tag, value));

/** The trials that have the chosen tag, with the chosen label's values. A choice that fits none is ignored. */
export function chosenTrials(
  trials: readonly ReportTrial[],
  { tag, label }: Pick<Choice, 'tag' | 'label'>,
): readonly ReportTrial[] {
  const orAll = (some: ReportTrial[], all: readonly ReportTrial[]): readonly ReportTrial[] =>
    some.length > 0 ? some : all;
  const tagged = tag
    ? orAll(
        trials.filter((trial) => tagsOf(trial).includes(tag)),
        trials,
      )
    : trials;
  return label
    ? orAll(
        tagged.flatMap((trial) => ofLabel(trial, label) ?? []),
        tagged,
      )
    : tagged;
}
