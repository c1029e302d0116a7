// Ledgers from a table of real reviews, with the columns scan, reviewer, verdict, model and corrected.
import { dirname, resolve } from 'node:path';
import { writeWhole } from '../../src/base/files.js';
import { csvText, readTable, type TableRow } from '../../src/formats/table.js';
import { pathInLedger } from '../../src/oracles/learned/ledger-edit.js';

/** Whose correction a reviewer's verdict is set beside; none leaves the verdict out. */
export type Reference = (own: TableRow, other: TableRow | undefined) => TableRow | undefined;

export const ownCorrection: Reference = (own) => own;
export const ownWhereTwo: Reference = (own, other) => other && own;
export const othersCorrection: Reference = (_, other) => other;

/**
 * Each review becomes a case of two versions: a correction, which counts as correct, and the model's mask with the
 * reviewer's verdict. The scan is the group.
 */
export function writeLedger(file: string, reviews: string, referenceFor: Reference): string {
  const { rows } = readTable(reviews, ['scan', 'reviewer', 'verdict', 'model', 'corrected']);
  const pathOf = (row: TableRow, column: string): string =>
    pathInLedger(file, resolve(dirname(reviews), row.get(column)));
  const lines = rows.flatMap((row) => {
    const [scan, reviewer] = [row.get('scan'), row.get('reviewer')];
    const other = rows.find((each) => each !== row && each.get('scan') === scan);
    const reference = referenceFor(row, other);
    if (!reference) return [];
    return [
      [`${scan} ${reviewer}`, scan, 'corrected', pathOf(reference, 'corrected'), 'correct', 'reference'],
      [`${scan} ${reviewer}`, scan, 'model', pathOf(row, 'model'), row.get('verdict'), reviewer],
    ];
  });
  writeWhole(file, csvText([['case', 'group', 'version', 'mask', 'verdict', 'by'], ...lines]));
  return file;
}
