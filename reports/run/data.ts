// What a run report knows of every trial. Masks and images are apart from it, and are decoded only when looked at.
import type { Tags } from '../../src/cases/source.js';
import type { Finding, Verdict } from '../../src/gate/verdict.js';
import { STEP_MEASURES } from '../../src/measures/keys.js';
import type { Setback, worstStepOf } from '../../src/runs/figures.js';
import type { Manifest } from '../../src/runs/manifest.js';
import type { StopReason, TrialKey } from '../../src/runs/trial-record.js';

/** What each label of a label map has too. The collateral damage is summed from the trial's start. */
export const LABEL_COLUMNS = [...STEP_MEASURES, 'collateral_mm3'] as const;

export const CURVES = [...LABEL_COLUMNS, 'oracle_distance', 'accepted'] as const;
export type Curve = (typeof CURVES)[number];

/** Each is summed from the trial's start. */
export const EFFORTS = ['stroke_mm', 'slice_changes', 'view_changes', 'seconds'] as const;
export type Effort = (typeof EFFORTS)[number];

/** What the curves can be drawn over. */
export const PROGRESSES = ['step', ...EFFORTS] as const;
export type Progress = (typeof PROGRESSES)[number];

export const COLUMNS = [...CURVES, ...EFFORTS, 'undo'] as const;
export type ColumnKey = (typeof COLUMNS)[number];

/** One label's values in a trial. Most steps leave most labels alone, so only those that change it are listed. */
export interface LabelCourse {
  readonly name: string;
  /** From step 0, each with the values of LABEL_COLUMNS. */
  readonly changes: readonly { readonly step: number; readonly values: readonly (number | null)[] }[];
}

/** Its case and editor are named as in the report, where names from several runs are kept apart. */
export interface ReportTrial extends TrialKey {
  /** Its place among the report's trials. */
  readonly id: number;
  readonly run: number;
  /** Its number and its names in that run. */
  readonly index: number;
  readonly key: TrialKey;
  readonly stop: StopReason;
  readonly failure: string | null;
  /** The end of the editor's output before its failure. */
  readonly failureLog?: string;
  readonly lastStep: number;
  /** Each of COLUMNS in turn, for steps 0..`lastStep`. NaN stands for no value. */
  readonly values: Float32Array;
  readonly setbacks: readonly Setback[];
  readonly worst: ReturnType<typeof worstStepOf>;
  readonly stepsToTarget: number | null;
  /** The median time of an edit. */
  readonly editorMs: number | null;
  readonly tags?: Tags;
  readonly labels?: readonly LabelCourse[];
  /** Where the trial stands for one of its labels: that label, whose values replace the means. */
  readonly course?: LabelCourse;
}

export interface ReportRun extends Pick<Manifest, 'versions' | 'settings' | 'editors' | 'users' | 'seeds' | 'oracles'> {
  readonly name: string;
  /** As the user typed it. */
  readonly folder: string;
}

export interface ReportFinding extends Finding {
  /** The ids of the trial that it judges, of the one that shows it, and of the one to stand beside that. */
  readonly judged: number | null;
  readonly trial: number | null;
  readonly beside: number | null;
  /** Why it was accepted, where it was. */
  readonly reason?: string;
}

export interface ReportVerdict extends Verdict {
  readonly findings: readonly ReportFinding[];
  readonly accepted: readonly (ReportFinding & { readonly reason: string })[];
  readonly improvements: readonly ReportFinding[];
}

export interface ReportData {
  readonly runs: readonly ReportRun[];
  /** Those that most need a look come first. */
  readonly cases: readonly string[];
  readonly editors: readonly string[];
  readonly users: readonly string[];
  readonly targetJaccard: number;
  readonly trials: readonly ReportTrial[];
  readonly verdict: ReportVerdict | null;
}

export const isLabelColumn = (key: ColumnKey): boolean => COLUMNS.indexOf(key) < LABEL_COLUMNS.length;

/** The trial with one label's values; null where it has no such label. */
export function ofLabel(trial: ReportTrial, name: string): ReportTrial | null {
  const course = trial.labels?.find((each) => each.name === name);
  return course ? { ...trial, course } : null;
}

/** A trial that stopped earlier keeps its last value. */
export function valueOf({ values, lastStep, course }: ReportTrial, key: ColumnKey, step: number): number | null {
  const column = COLUMNS.indexOf(key);
  if (course && isLabelColumn(key)) return course.changes.findLast((each) => each.step <= step)?.values[column] ?? null;
  const value = values[column * (lastStep + 1) + Math.min(step, lastStep)];
  return Number.isNaN(value) ? null : value;
}

/** The last step that can be shown. After a failure it is the one that the editor did not survive. */
export const finalStep = ({ lastStep, failure }: ReportTrial): number => lastStep + Number(failure !== null);

/** The last step that all of some trials were allowed. */
export const stepLimit = ({ runs }: ReportData, trials: readonly ReportTrial[]): number =>
  trials.reduce((least, { run }) => Math.min(least, runs[run].settings.steps), Infinity);

/** The last step that any of them was allowed. */
export const longestLimit = ({ runs }: ReportData, trials: readonly ReportTrial[]): number =>
  trials.reduce((most, { run }) => Math.max(most, runs[run].settings.steps), 0);
