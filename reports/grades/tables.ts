// What the page and the terminal both say.
import { formatNumber, percent } from '../../src/base/text-table.js';
import type { CaseGrade, Grades, SystemGrade } from '../../src/oracles/graphic/grades-schema.js';
import { significant } from '../../src/oracles/graphic/verdict.js';

export const LETTERS = { alpha: 'α', beta: 'β' } as const;

export function thresholdSentence({ threshold, max, threshold_rule: { by, value } }: Grades): string {
  const source = {
    precision: "the description's precision",
    alpha: `α = ${value} times the largest distance between two raters`,
    beta: `β = ${value} times MAX`,
  }[by];
  return `A case passes up to a distance of ${significant(threshold, 4)}, which is ${source}. MAX is ${significant(max)}.`;
}

/** The farthest first. */
export const failuresOf = ({ cases }: SystemGrade): CaseGrade[] =>
  cases.filter(({ pass }) => !pass).sort((a, b) => b.distance - a.distance);

/** A table of text, with a column for each system. */
export interface SideBySide {
  readonly header: readonly string[];
  readonly rows: readonly (readonly string[])[];
}

type Row = readonly [title: string, cell: (system: SystemGrade) => string];

const sideBySide = ({ systems }: Grades, corner: string, rows: readonly Row[]): SideBySide => ({
  header: [corner, ...systems.map(({ name }) => name)],
  rows: rows.map(([title, cell]) => [title, ...systems.map(cell)]),
});

export const gradeTable = (grades: Grades): SideBySide =>
  sideBySide(grades, 'Grades', [
    ['Cases that pass', ({ cases }) => `${cases.filter(({ pass }) => pass).length} of ${cases.length}`],
    ['Pass rate', (system) => percent(system.pass_rate)],
    ['Grade by the mean distance', (system) => formatNumber(system.grade_mean, 2)],
    ['Grade by the median distance', (system) => formatNumber(system.grade_median, 2)],
  ]);

export const criterionTable = (grades: Grades): SideBySide =>
  sideBySide(
    grades,
    'Pass rate by (threshold)',
    grades.criteria.map(({ name, threshold }, i) => [
      `${name} (${significant(threshold)})`,
      ({ criteria }) => percent(criteria[i].pass_rate),
    ]),
  );

const DETECTION_ROWS = [
  ['True positives', 'tp', 0],
  ['False positives', 'fp', 0],
  ['False negatives', 'fn', 0],
  ['True negatives', 'tn', 0],
  ['Accuracy', 'accuracy', 2],
  ['Precision', 'precision', 2],
  ['Sensitivity', 'sensitivity', 2],
  ['Specificity', 'specificity', 2],
  ['Negative predictive value', 'negative_predictive_value', 2],
  ['False-positive fraction', 'fp_fraction', 2],
] as const;

export const detectionTable = (grades: Grades): SideBySide =>
  sideBySide(
    grades,
    'Objects',
    DETECTION_ROWS.map(([title, key, digits]) => [title, ({ detection }) => formatNumber(detection[key], digits)]),
  );

export const sweepTable = (grades: Grades, { over, values }: NonNullable<Grades['sweep']>): SideBySide =>
  sideBySide(
    grades,
    `Pass rate at ${LETTERS[over]}`,
    values.map((value, i) => [value.toFixed(2), ({ sweep = [] }) => percent(sweep[i])]),
  );
