// The figures of whole trials that a paper's table lists, and that are plotted over versions.
import { range } from '../../src/base/collections.js';
import { partialMean } from '../../src/base/summary-statistics.js';
import { CLINICAL_STEPS } from '../../src/runs/figures.js';
import { valueOf, type Curve, type ReportTrial } from './data.js';
import { CURVE_LABELS, isShare, percent, shortTitle } from './labels.js';
import { estimateOf, samplesOf, type Estimate } from './means.js';

export interface Figure {
  /** Its name in CSV files. */
  readonly key: string;
  readonly title: string;
  readonly digits: number;
  /** The largest value that it can take. */
  readonly most: number;
  of(trial: ReportTrial): number | null;
}

/** A measure's mean over steps 1 to `lastStep`, where it exists. */
export const meanOverSteps = (trial: ReportTrial, curve: Curve, lastStep: number): number | null =>
  partialMean(range(lastStep).map((index) => valueOf(trial, curve, index + 1))).mean;

const ofCurve = (curve: Curve, key: string, when: string, of: Figure['of']): Figure => {
  const [title, { digits }] = [shortTitle(curve, when), CURVE_LABELS[curve]];
  return { key: `${curve}_${key}`, title, digits, most: isShare(curve) ? 1 : Infinity, of };
};

const after = (curve: Curve, key: string, step: number): Figure =>
  ofCurve(curve, key, step === 0 ? 'at the start' : `after ${step}`, (trial) => valueOf(trial, curve, step));

/** The figures within the first `steps` steps, which are also what a trial that misses the target counts as. */
export function figuresWithin(steps: number, targetJaccard: number): Record<'table' | 'versions', Figure[]> {
  const [dice, jaccard, hausdorff] = (['dice', 'jaccard', 'hausdorff'] as const).map((curve) =>
    after(curve, 'final', steps),
  );
  const auc = ofCurve('jaccard', 'auc', 'over the steps', (trial) => meanOverSteps(trial, 'jaccard', steps));
  const toTarget: Figure = {
    key: 'steps_to_target_capped',
    title: `Steps to ${percent(targetJaccard)}`,
    digits: 1,
    most: steps,
    of: ({ stepsToTarget }) => Math.min(stepsToTarget ?? steps, steps),
  };
  const time: Figure = {
    key: 'editor_ms',
    title: 'Time per edit (ms)',
    digits: 0,
    most: Infinity,
    of: ({ editorMs }) => editorMs,
  };
  const early = steps > CLINICAL_STEPS ? [after('dice', 'at_5', CLINICAL_STEPS)] : [];
  return {
    table: [after('dice', 'start', 0), ...early, dice, jaccard, auc, hausdorff, toTarget],
    versions: [jaccard, dice, hausdorff, auc, toTarget, time],
  };
}

export const estimateFigure = (trials: readonly ReportTrial[], { of, most }: Figure): Estimate =>
  estimateOf(samplesOf(trials), of, most);
