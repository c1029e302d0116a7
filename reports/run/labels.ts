// What the report calls each measure, and how it writes its values.
import { formatNumber } from '../../src/base/text-table.js';
import { higherIsBetter } from '../../src/measures/keys.js';
import type { StopReason } from '../../src/runs/trial-record.js';
import { CURVES, valueOf, type Curve, type Effort, type ReportData } from './data.js';

export const CURVE_LABELS: Record<Curve, { readonly title: string; readonly digits: number }> = {
  jaccard: { title: 'Overlap (Jaccard)', digits: 3 },
  dice: { title: 'Dice', digits: 3 },
  hausdorff: { title: 'Hausdorff distance (mm)', digits: 2 },
  hd95: { title: '95% Hausdorff distance (mm)', digits: 2 },
  assd: { title: 'Mean surface distance (mm)', digits: 2 },
  nsd: { title: 'Surface Dice (NSD)', digits: 3 },
  largest_error_mm3: { title: 'Largest error (mm³)', digits: 0 },
  oracle_distance: { title: "Graphic oracle's distance", digits: 3 },
  accepted: { title: 'Accepted by the oracle (share)', digits: 2 },
};

/** What the curves are drawn over. */
export type Progress = 'step' | Effort;

export const PROGRESS_LABELS: Record<Progress, string> = {
  step: 'Correction step',
  stroke_mm: 'Stroke length so far (mm)',
  slice_changes: 'Changes of slice so far',
  view_changes: 'Changes of view so far',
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

export function valueText(curve: Curve, value: number | null): string {
  const { digits } = CURVE_LABELS[curve];
  return formatNumber(value, digits).replace(/\d(?=(\d{3})+(\.|$))/g, '$&,');
}

export const percent = (share: number): string => `${Number((100 * share).toFixed(2))}%`;

/** True for the curves that lie between 0 and 1, where more is better. */
export const isShare = (curve: Curve): boolean =>
  curve === 'accepted' || (curve !== 'oracle_distance' && higherIsBetter(curve));

/** Rises as a value gets worse. No value, as for an empty mask, is the worst. */
export function badness(curve: Curve, value: number | null): number {
  if (value === null) return Number.MAX_VALUE;
  return isShare(curve) ? -value : value;
}

/** The curves for which some trial has a value. */
export const curvesIn = ({ trials }: ReportData): Curve[] =>
  CURVES.filter((curve) => trials.some((trial) => valueOf(trial, curve, trial.lastStep) !== null));
