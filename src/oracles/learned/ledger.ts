// The ledger: which version made which mask of which case, and what a person said of it.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { groupBy } from '../../base/collections.js';
import { onFile, readText } from '../../base/files.js';
import { InputError, suggest, type InputProblem } from '../../base/input-error.js';
import { folded } from '../../cases/labels.js';
import { readTable, type Table, type TableRow } from '../../formats/table.js';
import { VERDICTS, type MaskVerdict } from './verdicts.js';

export const LEDGER_COLUMNS = ['case', 'version', 'mask', 'verdict'];
/** What stands under `by` beside a verdict that no person gave. */
export const ORACLE = 'oracle';
/** The version that `oracle add` gives a run's references, and what stands under `by` beside them. */
export const REFERENCE = 'reference';
const MAX_LEDGER_MB = 16;
const MOST_PROBLEMS = 20;

/** One row's say on a mask. A row without a verdict is open, and waits for the reviewer that it names, if any. */
export interface Review<Said = MaskVerdict> {
  readonly line: number;
  readonly by: string;
  readonly verdict: Said;
}

/** A mask: one version of one case. It has a row for each reviewer. */
export interface Entry {
  /** Of its first row. */
  readonly line: number;
  readonly case: string;
  readonly version: string;
  /** Absolute, like `image`. Any row of the case may name its image and its group. */
  readonly mask: string;
  readonly image: string | undefined;
  readonly group: string | undefined;
  /** All of its rows, the open ones and the oracle's too. */
  readonly rows: readonly Review<MaskVerdict | null>[];
  /** People's verdicts. Only these teach. */
  readonly reviews: readonly Review[];
  /** What most of them say; null without any, and for a tie. Only a mask that has one serves for comparison. */
  readonly verdict: MaskVerdict | null;
  readonly oracleVerdict: MaskVerdict | null;
}

export interface Ledger {
  readonly file: string;
  /** The file as it was read. */
  readonly text: string;
  readonly table: Table;
  /** In the order in which they first appear. */
  readonly versions: readonly string[];
  readonly entries: readonly Entry[];
  readonly cases: ReadonlyMap<string, readonly Entry[]>;
}

/** Whether a CSV file is meant as a ledger, even a faulty one, and not as a table of measures. */
export const isLedger = (file: string): boolean =>
  readText(file, 64)
    .split(/[\r\n]+/, 20)
    .some((line) => [/\bversion\b/i, /\bmask\b/i, /\bverdict\b/i].filter((column) => column.test(line)).length > 1);

/** With its byte-order mark. A file that is missing or too large has no text, and `readTable` says what is wrong. */
export function textOf(file: string): string {
  const stats = onFile(file, () => statSync(file, { throwIfNoEntry: false }));
  return stats?.isFile() && stats.size <= MAX_LEDGER_MB * 2 ** 20 ? onFile(file, () => readFileSync(file, 'utf8')) : '';
}

/** Reports every faulty row at once. */
export function readLedger(file: string): Ledger {
  // The text is read first. If the file is saved in between, an edit finds the text out of date, and starts again.
  const text = textOf(file);
  const table = readTable(file, LEDGER_COLUMNS, MAX_LEDGER_MB);
  // A ledger in version control is shared between Windows and other systems.
  const pathIn = (row: TableRow, column: string): string =>
    resolve(dirname(file), row.get(column).replaceAll('\\', '/'));
  const cases = groupBy(table.rows, (row) => row.get('case'));

  const masks = [...groupBy(table.rows, (row) => maskKey(row.get('case'), row.get('version'))).values()];
  const problems: InputProblem[] = masks
    .flatMap((own) => own.map((row) => ({ row, own })))
    .sort((a, b) => a.row.line - b.row.line)
    .flatMap(({ row, own }) => problemsOf(row, own, pathIn).map((each) => ({ file: `${file}:${row.line}`, ...each })));
  problems.push(...['case', 'version'].flatMap((column) => secondSpellings(file, table, column)));
  if (problems.length > 0) throw new InputError(problems.slice(0, MOST_PROBLEMS));

  const groups = groupBy(table.rows, (row) => folded(row.get('group')));
  const entries = masks.map((own): Entry => {
    const [first] = own;
    const ofCase = cases.get(first.get('case')) ?? [];
    const withImage = [...own, ...ofCase].find((row) => row.get('image') !== '');
    const group = ofCase.map((row) => folded(row.get('group'))).find(Boolean);
    const rows = own.map((row) => ({ line: row.line, by: row.get('by'), verdict: verdictIn(row) }));
    const reviews = rows.filter((row): row is Review => row.verdict !== null && !sameName(row.by, ORACLE));
    return {
      line: first.line,
      case: first.get('case'),
      version: first.get('version'),
      mask: pathIn(first, 'mask'),
      image: withImage && pathIn(withImage, 'image'),
      group: group && groups.get(group)?.[0].get('group'),
      rows,
      reviews,
      verdict:
        VERDICTS.find((said) => 2 * reviews.filter(({ verdict }) => verdict === said).length > reviews.length) ?? null,
      oracleVerdict: rows.find(({ by }) => sameName(by, ORACLE))?.verdict ?? null,
    };
  });
  const versions = [...new Set(entries.map(({ version }) => version))];
  return { file, text, table, versions, entries, cases: groupBy(entries, (entry) => entry.case) };
}

export const maskKey = (name: string, version: string): string => JSON.stringify([name, version]);

export const sameName = (a: string, b: string): boolean => folded(a) === folded(b);

type PathIn = (row: TableRow, column: string) => string;

const verdictIn = (row: TableRow): MaskVerdict | null =>
  VERDICTS.find((verdict) => verdict === row.get('verdict').toLowerCase()) ?? null;

/** `own` has all rows of the same case and version. */
function problemsOf(row: TableRow, own: readonly TableRow[], pathIn: PathIn): InputProblem[] {
  const twin = own.find((other) => sameName(other.get('by'), row.get('by'))) ?? row;
  const blank = ['case', 'version', 'mask'].filter((column) => row.get(column) === '');
  const absent = ['mask', 'image'].filter((column) => row.get(column) !== '' && !existsSync(pathIn(row, column)));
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
      pathIn(row, 'mask') !== pathIn(own[0], 'mask') && {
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

export function entriesOfVersion({ file, versions, entries }: Ledger, version: string): Entry[] {
  if (versions.includes(version)) return entries.filter((entry) => entry.version === version);
  const remedy = versions.length > 0 ? suggest(version, versions) : 'Add a row for each of its masks.';
  throw new InputError({ file, problem: `the ledger has no version "${version}"`, remedy });
}

export const entryOf = ({ cases }: Ledger, name: string, version: string): Entry | undefined =>
  cases.get(name)?.find((entry) => entry.version === version);

/** The masks of the same case from earlier versions that a person has judged, oldest first. */
export function judgedBefore({ versions, cases }: Ledger, entry: Entry): (Entry & { verdict: MaskVerdict })[] {
  const age = ({ version }: Entry): number => versions.indexOf(version);
  return (cases.get(entry.case) ?? [])
    .filter((other): other is Entry & { verdict: MaskVerdict } => other.verdict !== null && age(other) < age(entry))
    .sort((a, b) => age(a) - age(b));
}
