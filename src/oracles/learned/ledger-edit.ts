// Changing a ledger that other reviewers' servers, and people's spreadsheets, change too.
import { dirname, relative, sep } from 'node:path';
import { writeWhole } from '../../base/files.js';
import { InputError } from '../../base/input-error.js';
import { editedTable, type RowEdit } from '../../formats/table-edit.js';
import { withLedgerLock } from './ledger-lock.js';
import { sameReviewer } from './ledger-rows.js';
import { readLedger, textOf, type Entry, type Ledger } from './ledger.js';
import type { MaskVerdict } from './verdicts.js';

const ATTEMPTS = 5;
/** The cells of a row that waits for any reviewer. */
const OPEN = { verdict: '', by: '' };

/**
 * Changes or adds rows in one atomic write. `editsFor` is given the ledger as it is now. A spreadsheet knows nothing of
 * the lock, so where the file has changed all the same, it is asked again. `onSaved` runs before the lock is given up.
 */
export function changeLedger(
  file: string,
  editsFor: (ledger: Ledger) => readonly RowEdit[],
  onSaved?: () => void,
): void {
  withLedgerLock(file, () => {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const ledger = readLedger(file);
      const edits = editsFor(ledger);
      const edited = edits.length > 0 ? editedTable(ledger.text, ledger.table, edits) : null;
      if (textOf(file) !== ledger.text) continue;
      if (edited !== null) writeWhole(file, edited);
      return onSaved?.();
    }
    throw new InputError({ file, problem: 'another program keeps changing the ledger', remedy: 'Try again.' });
  });
}

/** A path as a ledger has it. */
export const pathInLedger = (file: string, path: string): string => relative(dirname(file), path).replaceAll(sep, '/');

/**
 * Sets one reviewer's verdict on a mask, and leaves everyone else's alone: in the row with that name, or else in an open
 * row without a name, or else in a new row. Null takes the verdict back.
 */
export function verdictEdit(ledger: Ledger, entry: Entry, by: string, verdict: MaskVerdict | null): RowEdit {
  const own = entry.rows.find((row) => sameReviewer(row.by, by));
  // Several rows of one mask are told apart by their names, so there the name stays.
  if (own) return { line: own.line, cells: verdict || entry.rows.length > 1 ? { verdict: verdict ?? '' } : OPEN };
  const open = entry.rows.find((row) => row.verdict === null && row.by === '');
  if (open) return { line: open.line, cells: { verdict: verdict ?? '', by } };
  const first = ledger.table.rows.find(({ line }) => line === entry.line);
  const copied = ['case', 'version', 'mask', 'image', 'group'].map((column) => [column, first?.get(column) ?? '']);
  return { cells: { ...Object.fromEntries(copied), verdict: verdict ?? '', by } };
}
