// What the cells of a ledger's rows mean, and what can be wrong with them.
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { groupBy } from '../../base/collections.js';
import { InputError, type InputProblem } from '../../base/input-error.js';
import { folded } from '../../cases/labels.js';
import type { Table, TableRow } from '../../formats/table.js';
import { VERDICTS, type MaskVerdict } from './verdicts.js';

const MOST_PROBLEMS = 20;

export const maskKey = (name: string, version: string): string => JSON.stringify([name, version]);

export const sameReviewer = (a: string, b: string): boolean => folded(a) === folded(b);

/** Windows' separators are read too, since a ledger in version control is shared between systems. */
export const pathIn = (file: string, row: TableRow, column: string): string =>
  resolve(dirname(file), row.get(column).replaceAll('\\', '/'));

export const rowsByMask = ({ rows }: Table): TableRow[][] => [
  ...groupBy(rows, (row) => maskKey(row.get('case'), row.get('version'))).values(),
];

export const verdictIn = (row: TableRow): MaskVerdict | null =>
  VERDICTS.find((verdict) => verdict === row.get('verdict').toLowerCase()) ?? null;

/** `own` has all rows of the same case and version. */
function problemsOf(file: string, row: TableRow, own: readonly TableRow[]): InputProblem[] {
  const twin = own.find((other) => sameReviewer(other.get('by'), row.get('by'))) ?? row;
  const blank = ['case', 'version', 'mask'].filter((column) => row.get(column) === '');
  const absent = ['mask', 'image'].filter((column) => row.get(column) !== '' && !existsSync(pathIn(file, row, column)));
  return [
    ...blank.map((column) => ({ problem: `the row has no ${column}`, remedy: 'Fill it in, or delete the row.' })),
    ...absent.map((column) => ({
      problem: `the ${column} "${row.get(column)}" does not exist`,
      remedy: 'Check the path, which counts from the folder of the ledger.',
    })),
    row.get('verdict') !== '' &&
      verdictIn(row) === null && {
        problem: `"${row.get('verdict')}" is not a verdict`,
        remedy: 'Write correct or incorrect, or leave the cell empty.',
      },
    blank.length === 0 &&
      twin !== row && {
        problem: `case "${row.get('case')}" has version "${row.get('version')}" on line ${twin.line} too`,
        remedy: 'Keep one of the two rows or, if two people judged the mask, name them under "by".',
      },
    blank.length === 0 &&
      twin === row &&
      pathIn(file, row, 'mask') !== pathIn(file, own[0], 'mask') && {
        problem: `case "${row.get('case')}" has another mask for version "${row.get('version')}" on line ${own[0].line}`,
        remedy: 'Give each mask a version of its own.',
      },
  ].filter((problem) => problem !== false);
}

/** A name in another letter case is most likely a slip, which would part a mask from its history unnoticed. */
function secondSpellings(file: string, { rows }: Table, column: string): InputProblem[] {
  return [...groupBy(rows, (row) => row.get(column).toLowerCase()).values()].flatMap(([first, ...others]) => {
    const other = others.find((row) => row.get(column) !== first.get(column));
    if (!other) return [];
    const problem = `the ${column} "${other.get(column)}" is spelt "${first.get(column)}" on line ${first.line}`;
    return [
      { file: `${file}:${other.line}`, problem, remedy: 'Spell them alike, or give them names that differ more.' },
    ];
  });
}

/** Reports every faulty row at once. */
export function requireSoundRows(file: string, table: Table): void {
  const problems: InputProblem[] = rowsByMask(table)
    .flatMap((own) => own.map((row) => ({ row, own })))
    .sort((a, b) => a.row.line - b.row.line)
    .flatMap(({ row, own }) => problemsOf(file, row, own).map((each) => ({ file: `${file}:${row.line}`, ...each })));
  problems.push(...['case', 'version'].flatMap((column) => secondSpellings(file, table, column)));
  if (problems.length > 0) throw new InputError(problems.slice(0, MOST_PROBLEMS));
}
