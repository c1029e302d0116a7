// The curves of some trials as charts: a line per editor and a panel per user, as in the sketch-editing paper's Figure 4.
import { groupBy, range } from '../../src/base/collections.js';
import { CLINICAL_STEPS } from '../../src/runs/figures.js';
import type { Chart, Point, Series } from '../page/chart-spec.js';
import {
  longestLimit,
  stepLimit,
  valueOf,
  type Curve,
  type Progress,
  type ReportData,
  type ReportTrial,
} from './data.js';
import { badness, CURVE_LABELS, percent, PROGRESS_LABELS, titleFor } from './labels.js';
import { stepLink } from './links.js';
import { eventsOn, type CurveEvent } from './marks.js';
import { estimateAt, estimateText, meanAt, samplesOf, type Estimate } from './means.js';

export const PAPER_CURVES: readonly Curve[] = ['jaccard', 'hausdorff', 'largest_error_mm3'];

export interface CurvePoint extends Point, Pick<Estimate, 'count'> {
  readonly step: number;
}

export interface CurveChart extends Chart {
  readonly curve: Curve;
  readonly user: string;
  readonly series: readonly (Omit<Series, 'points'> & { readonly points: readonly CurvePoint[] })[];
}

function worstAt(trials: readonly ReportTrial[], curve: Curve, step: number): ReportTrial {
  const badnessOf = (trial: ReportTrial): number => badness(curve, valueOf(trial, curve, step));
  return trials.reduce((worst, trial) => (badnessOf(trial) > badnessOf(worst) ? trial : worst));
}

/** The value of some trials at a step. It leads to the first of `events` or, without one, to the worst trial. */
export function estimatePoint(
  samples: readonly (readonly ReportTrial[])[],
  curve: Curve,
  step: number,
  events: readonly CurveEvent[] = [],
): Omit<CurvePoint, 'x'> {
  const [trials, estimate] = [samples.flat(), estimateAt(samples, curve, step)];
  const byMark = groupBy(events, ({ mark }) => mark);
  const first = events.at(0);
  const trial = first?.trial ?? worstAt(trials, curve, step);
  const isMean = trials.length > 1;
  const note = [
    `${trial.editor}: ${estimateText(estimate, CURVE_LABELS[curve].digits)}`,
    ...(estimate.count < samples.length && isMean ? [`${samples.length - estimate.count} without a value`] : []),
    ...[...byMark].map(([{ name }, { length }]) => (isMean && length > 1 ? `${name} (${length} trials)` : name)),
  ].join(', ');
  const { mean: y, interval, count } = estimate;
  return { step, y, interval, count, note, href: first?.href ?? stepLink(trial, step), marks: [...byMark.keys()] };
}

function lineOf(data: ReportData, trials: readonly ReportTrial[], curve: Curve, progress: Progress): CurvePoint[] {
  const events = groupBy(eventsOn(data, trials, curve), ({ step }) => step);
  const samples = samplesOf(trials);
  return range(1 + (trials.length > 1 ? stepLimit(data, trials) : trials[0].lastStep)).map((step) => ({
    ...estimatePoint(samples, curve, step, events.get(step)),
    x: progress === 'step' ? step : (meanAt(trials, progress, step) ?? 0),
  }));
}

export function targetGuides({ targetJaccard, runs }: ReportData, curve: Curve): NonNullable<Chart['guides']> {
  const threshold = runs[runs.length - 1].oracles.find(({ kind }) => kind === 'graphic')?.threshold;
  if (curve === 'oracle_distance' && threshold !== undefined) return [{ axis: 'y', at: threshold, label: 'threshold' }];
  if (curve !== 'jaccard') return [];
  return [{ axis: 'y', at: targetJaccard, label: `target ${percent(targetJaccard)}` }];
}

/** Over effort, the editors' points for one step lie apart, so each point's note lists them all. */
function withNotesByStep(series: CurveChart['series']): CurveChart['series'] {
  const byStep = groupBy(
    series.flatMap(({ points }) => points),
    ({ step }) => step,
  );
  const noteAt = (point: CurvePoint): string => {
    const others = (byStep.get(point.step) ?? []).filter((other) => other !== point);
    return [`${point.note} at step ${point.step}`, ...others.map(({ note }) => note)].join('\n');
  };
  return series.map((line) => ({ ...line, points: line.points.map((point) => ({ ...point, note: noteAt(point) })) }));
}

/** One measure, in a chart for each user. */
export function curveCharts(
  data: ReportData,
  trials: readonly ReportTrial[],
  curve: Curve,
  progress: Progress = 'step',
): CurveChart[] {
  const showsBudget = progress === 'step' && longestLimit(data, trials) > CLINICAL_STEPS;
  const budget = { axis: 'x', at: CLINICAL_STEPS, label: `${CLINICAL_STEPS} steps` } as const;
  return [...groupBy(trials, ({ user }) => user)].map(([user, ofUser]) => {
    const series = [...groupBy(ofUser, ({ editor }) => editor)].map(([name, own]) => ({
      name,
      look: data.editors.indexOf(name),
      points: lineOf(data, own, curve, progress),
    }));
    return {
      curve,
      user,
      series: progress === 'step' ? series : withNotesByStep(series),
      title: titleFor(`User ${user}`, ofUser),
      x: { label: PROGRESS_LABELS[progress], whole: true },
      y: { label: CURVE_LABELS[curve].title },
      hover: progress === 'step' ? 'all' : 'nearest',
      guides: [...targetGuides(data, curve), ...(showsBudget ? [budget] : [])],
      legend: true,
    };
  });
}

/** The paper's three measures, in a row for each user. */
export function paperRows(data: ReportData, trials: readonly ReportTrial[], progress?: Progress): CurveChart[][] {
  const columns = PAPER_CURVES.map((curve) => curveCharts(data, trials, curve, progress));
  return columns[0].map((_, row) =>
    columns.map((charts, column) => ({ ...charts[row], ...(column > 0 && { title: '' }) })),
  );
}
