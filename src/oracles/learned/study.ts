// Section 4.4 of the learned-oracle paper: which attributes, which learner and which selection do best?
import { tCdf } from '../../base/distributions.js';
import { mean, variance } from '../../base/summary-statistics.js';
import { attributesOf, withAttributes, type Examples } from './examples.js';
import { learn } from './learners/index.js';
import { attributesIn } from './pair-table.js';
import { predictionsOf, type Prediction } from './prediction.js';
import type { AttributeSet, Study, StudyTest } from './results.js';
import { selected } from './selection.js';
import { FAMILY_NAMES, LEARNER_NAMES, SELECTIONS } from './settings.js';
import type { Family, LearnerName, Selection, TrainingSettings } from './settings.js';
import { accuracyOf, REPEATS, validationFolds, validationOf } from './validation.js';

export const SIGNIFICANCE = 0.05;

// The labels of the paper's Table 4, and S for the measures that it does not have.
const FAMILY_LABELS: Readonly<Record<Family, string>> = { simple: 'OV', geometric: 'G', all: 'A', structure: 'S' };
const SELECTION_LABELS: Readonly<Record<Selection, string>> = { none: '', cfs: 'C', wrapper: 'W' };

export interface StudySettings extends Pick<TrainingSettings, 'minLeaf' | 'isLeafFixed' | 'seed'> {
  readonly learners: readonly LearnerName[];
  readonly families: readonly Family[];
  /** Told of each attribute set before it is tried. */
  readonly onSet?: (label: string) => void;
}

interface Arm {
  readonly set: AttributeSet;
  readonly learner: LearnerName;
  /** By fold. */
  readonly predictions: Prediction[][];
}

/**
 * The two-sided p of the corrected resampled t-test (Nadeau and Bengio, 2003; Bouckaert and Frank, 2004). Folds share
 * most of their training rows, so the plain test, which takes them as independent, finds differences where none are.
 */
export function correctedTTest(differences: readonly number[], foldsPerRepeat: number): number {
  const spread = Math.sqrt(variance(differences) * (1 / differences.length + 1 / (foldsPerRepeat - 1)));
  const shift = Math.abs(mean(differences));
  return shift < 1e-12 ? 1 : 2 * tCdf(-shift / spread, differences.length - 1);
}

export function study(examples: Examples, settings: StudySettings): Study {
  const learners = LEARNER_NAMES.filter((name) => settings.learners.includes(name));
  const arms = FAMILY_NAMES.filter((name) => settings.families.includes(name)).flatMap((family) => {
    const own = withAttributes(examples, attributesIn(attributesOf(examples), family));
    return own.columns.length > 0
      ? SELECTIONS.flatMap((select) => armsOf(own, family, select, { ...settings, learners }))
      : [];
  });
  const results = arms.map(({ set, learner, predictions }) => {
    const { accuracy, auc, kappa } = validationOf(predictions.flat(), examples.classes.length);
    return { set: set.label, learner, accuracy, auc, kappa };
  });
  const tests = arms.flatMap((a, place) => arms.slice(0, place).flatMap((b) => testOf(a, b) ?? []));
  return { sets: [...new Set(arms.map(({ set }) => set))], learners, results, tests };
}

/** Every learner on one attribute set. The learners share each fold's selection, which is most of the work. */
function armsOf(examples: Examples, family: Family, select: Selection, settings: StudySettings): Arm[] {
  const label = FAMILY_LABELS[family] + SELECTION_LABELS[select];
  settings.onSet?.(label);
  const set = { label, family, select, attributes: attributesOf(selected(examples, { ...settings, select })) };
  const arms = settings.learners.map((learner): Arm => ({ set, learner, predictions: [] }));
  for (const { training, test } of validationFolds(examples, settings.seed)) {
    const chosen = selected(training, { ...settings, select });
    for (const arm of arms)
      arm.predictions.push(predictionsOf(learn(chosen, { ...settings, learner: arm.learner }), test));
  }
  return arms;
}

function effectOf(a: Arm, b: Arm): StudyTest['effect'] | null {
  if (a.set === b.set) return 'learner';
  if (a.learner !== b.learner || b.set.select !== 'none') return null;
  if (a.set.family === b.set.family) return 'selection';
  return a.set.select === 'none' ? 'attributes' : null;
}

function testOf(a: Arm, b: Arm): StudyTest | null {
  const effect = effectOf(a, b);
  if (!effect) return null;
  const differences = a.predictions.map((fold, place) => accuracyOf(fold) - accuracyOf(b.predictions[place]));
  const [first, second] = [a, b].map(({ set, learner }) => `${set.label} ${learner}`);
  const difference = accuracyOf(a.predictions.flat()) - accuracyOf(b.predictions.flat());
  return { effect, a: first, b: second, difference, p: correctedTTest(differences, differences.length / REPEATS) };
}
