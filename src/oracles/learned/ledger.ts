// The ledger: which version made which mask of which case, and what a person said of it.
import { readFileSync, statSync } from 'node:fs';
import { groupBy } from '../../base/collections.js';
import { onFile, readText } from '../../base/files.js';
import { InputError, suggest } from '../../base/input-error.js';
import { folded } from '../../cases/labels.js';
import { readTable, type Table } from '../../formats/table.js';
import { pathIn, requireSoundRows, rowsByMask, sameReviewer, verdictIn } from './ledger-rows.js';
import { VERDICTS, type MaskVerdict } from './verdicts.js';

export const LEDGER_COLUMNS = ['case', 'version', 'mask', 'verdict'];
/** What stands under `by` beside a verdict that no person gave. */
export const ORACLE = 'oracle';
/** The version that `oracle add` gives a run's references, and what stands under `by` beside them. */
export const REFERENCE = 'reference';
const MAX_LEDGER_MB = 16;

/** What one row says of a mask. A row without a verdict is open, and waits for the reviewer that it names, if any. */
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

export function readLedger(file: string): Ledger {
  // The text is read first. If the file is saved in between, an edit finds the text out of date, and starts again.
  const text = textOf(file);
  const table = readTable(file, LEDGER_COLUMNS, MAX_LEDGER_MB);
  requireSoundRows(file, table);

  const cases = groupBy(table.rows, (row) => row.get('case'));
  const groups = groupBy(table.rows, (row) => folded(row.get('group')));
  const entries = rowsByMask(table).map((own): Entry => {
    const [first] = own;
    const ofCase = cases.get(first.get('case')) ?? [];
    const withImage = [...own, ...ofCase].find((row) => row.get('image') !== '');
    const group = ofCase.map((row) => folded(row.get('group'))).find(Boolean);
    const rows = own.map((row) => ({ line: row.line, by: row.get('by'), verdict: verdictIn(row) }));
    const reviews = rows.filter((row): row is Review => row.verdict !== null && !sameReviewer(row.by, ORACLE));
    return {
      line: first.line,
      case: first.get('case'),
      version: first.get('version'),
      mask: pathIn(file, first, 'mask'),
      image: withImage && pathIn(file, withImage, 'image'),
      group: group && groups.get(group)?.[0].get('group'),
      rows,
      reviews,
      verdict:
        VERDICTS.find((said) => 2 * reviews.filter(({ verdict }) => verdict === said).length > reviews.length) ?? null,
      oracleVerdict: rows.find(({ by }) => sameReviewer(by, ORACLE))?.verdict ?? null,
    };
  });
  const versions = [...new Set(entries.map(({ version }) => version))];
  return { file, text, table, versions, entries, cases: groupBy(entries, (entry) => entry.case) };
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
