import { textTable } from '../../src/base/text-table.js';
import type { Grades, SystemGrade } from '../../src/oracles/graphic/grades-schema.js';
import { criterionTable, detectionTable, failuresOf, gradeTable, sweepTable, thresholdSentence } from './tables.js';

const MOST_FAILURES = 10;

function failureLines(system: SystemGrade): string[] {
  const failures = failuresOf(system);
  if (failures.length === 0) return [];
  const rows = failures.slice(0, MOST_FAILURES).map((failure) => [`  ${failure.case}`, failure.message ?? '']);
  if (failures.length > rows.length) rows.push([`  and ${failures.length - rows.length} more`, 'See --out or --json.']);
  return [textTable([`Failures of ${system.name}`, ''], rows, 2)];
}

export function gradesText(grades: Grades): string {
  const tables = [gradeTable(grades), criterionTable(grades), detectionTable(grades)];
  if (grades.sweep) tables.push(sweepTable(grades, grades.sweep));
  return [
    thresholdSentence(grades),
    ...tables.map(({ header, rows }) => textTable(header, rows)),
    ...grades.systems.flatMap(failureLines),
  ].join('\n\n');
}
