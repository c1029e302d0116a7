// What the report calls each measure, and how it writes its values.
import { formatNumber } from '../../src/base/text-table.js';
import { describeMeasure, STEP_MEASURES, type MeasureDescription } from '../../src/measures/keys.js';
import type { StopReason } from '../../src/runs/trial-record.js';
import { CURVES, valueOf, type Curve, type Progress, type ReportData, type ReportTrial } from './data.js';

type Description = Pick<MeasureDescription, 'label' | 'unit' | 'better'>;

interface CurveLabel extends Description {
  /** Its label with its unit. */
  readonly title: string;
  readonly digits: number;
}

const DESCRIPTIONS = {
  ...Object.fromEntries(STEP_MEASURES.map((key) => [key, describeMeasure(key)])),
  collateral_mm3: { label: 'Collateral damage so far', unit: 'mm³', better: 'lower' },
  oracle_distance: { label: "Graphic oracle's distance", unit: '', better: 'lower' },
  accepted: { label: 'Share that the oracle accepts', unit: '', better: 'higher' },
} as Record<Curve, Description>;

const SHORT_NAMES: Partial<Record<Curve, string>> = { jaccard: 'Jaccard', hausdorff: 'Hausdorff' };
const DIGITS: Record<Description['unit'], number> = { '': 3, mm: 2, 'mm²': 1, 'mm³': 0 };

export const CURVE_LABELS = Object.fromEntries(
  CURVES.map((curve) => {
    const { label, unit, better } = DESCRIPTIONS[curve];
    const title = unit ? `${label} (${unit})` : label;
    return [curve, { label, unit, better, title, digits: DIGITS[unit] }];
  }),
) as Record<Curve, CurveLabel>;

export const PROGRESS_LABELS: Record<Progress, string> = {
  step: 'Correction step',
  stroke_mm: 'Stroke length so far (mm)',
  slice_changes: 'Changes of slice so far',
  view_changes: 'Changes of view so far',
  seconds: "User's time so far (s)",
};

export const STOP_LABELS: Record<StopReason, string> = {
  perfect: 'no error was left',
  'target-reached': 'the mask was good enough',
  'step-limit': 'the steps were used up',
  'time-limit': 'the time was used up',
  finished: 'the person was done',
  unfinished: 'the person has not finished',
  stuck: 'the user had tried every error',
  'editor-failed': 'the editor failed',
  'editor-timeout': 'the editor ran out of time',
};

/** Such as "Hausdorff after 5 (mm)". */
export function shortTitle(curve: Curve, when = ''): string {
  const { unit, label } = CURVE_LABELS[curve];
  return [SHORT_NAMES[curve] ?? label, when, unit && `(${unit})`].filter(Boolean).join(' ');
}

/** With commas between thousands. */
export const numberText = (value: number | null, digits: number): string =>
  formatNumber(value, digits).replace(/\d(?=(\d{3})+(\.|$))(?<!\..*)/g, '$&,');

export const valueText = (curve: Curve, value: number | null): string => numberText(value, CURVE_LABELS[curve].digits);

/** With its sign. */
export const changeText = (curve: Curve, change: number): string =>
  `${change < 0 ? '−' : '+'}${valueText(curve, Math.abs(change))}`;

/** A label without a name has its number for one, which alone would read as a value. */
export const labelText = (label: number, name: string): string => (name === String(label) ? `label ${name}` : name);

/** A title, with the label's name where the trials stand for one label. */
export const titleFor = (title: string, [{ course }]: readonly ReportTrial[]): string =>
  course ? `${title}, ${course.name}` : title;

export const percent = (share: number): string => `${Number((100 * share).toFixed(2))}%`;

/** True for the curves that lie between 0 and 1, where more is better. */
export const isShare = (curve: Curve): boolean => CURVE_LABELS[curve].better === 'higher';

/** Rises as a value gets worse. No value, as for an empty mask, is the worst. */
export function badness(curve: Curve, value: number | null): number {
  if (value === null) return Number.MAX_VALUE;
  return isShare(curve) ? -value : value;
}

/** The curves for which some trial has a value. */
export const curvesIn = ({ trials }: ReportData): Curve[] =>
  CURVES.filter((curve) => trials.some((trial) => [0, Infinity].some((step) => valueOf(trial, curve, step) !== null)));
