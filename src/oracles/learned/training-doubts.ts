// Warnings about a model: too little to learn from, too little skill, or a precision that it does not reach.
import { sum } from '../../base/summary-statistics.js';
import { counted, percent } from '../../base/text-table.js';
import { classCounts, type Examples } from './examples.js';
import { groupCount } from './folds.js';
import type { Abstention } from './model-file.js';
import { FOLDS, type Validation } from './validation.js';

const ENOUGH_ROWS = 50;
const ENOUGH_PER_CLASS = 10;
/** Below these, a model is called too weak. The paper's has 0.95 and 0.9. */
const TRUSTED = { accuracy: 0.85, kappa: 0.6 };

/** Reasons, as sentences, why there is too little to learn from. */
export function doubtsAboutExamples(examples: Examples): string[] {
  const [rows, groups, counts] = [examples.rows.length, groupCount(examples), classCounts(examples)];
  const rarest = counts.indexOf(Math.min(...counts));
  return [
    rows < ENOUGH_ROWS && `${rows} pairs are too few for a model to rely on; judge at least ${ENOUGH_ROWS}.`,
    counts[rarest] < ENOUGH_PER_CLASS &&
      `Too few pairs are "${examples.classes[rarest]}": ${counts[rarest]}, where ${ENOUGH_PER_CLASS} are the least.`,
    groups < FOLDS &&
      `With only ${counted(groups, 'case or group', 'cases or groups')}, validation has ${groups} folds and not ${FOLDS}.`,
  ].filter((doubt) => doubt !== false);
}

/** The reason, as a sentence, why a model is too weak; none where it is not. */
export function doubtsAboutSkill({ accuracy, kappa, confusion }: Validation): string[] {
  if (accuracy >= TRUSTED.accuracy && kappa >= TRUSTED.kappa) return [];
  const rows = confusion.map(sum);
  return [
    `The model is too weak to trust: on unseen cases it is right ${percent(accuracy)} of the time (kappa ` +
      `${kappa.toFixed(2)}), where always naming the most frequent class gives ${percent(Math.max(...rows) / sum(rows))}. ` +
      'With --precision, it judges only where it is sure enough.',
  ];
}

/** The reason, as a sentence, why the precision that was asked for is not to be had; none where it is. */
export function doubtsAboutPrecision({ precision, right }: Abstention): string[] {
  const asked = `a precision of ${percent(precision)}`;
  if (right === null)
    return [`At ${asked} the model leaves every pair to a person. Ask for less, or judge more masks.`];
  return right < precision ? [`The model falls short of ${asked}: on unseen cases it has ${percent(right)}.`] : [];
}
