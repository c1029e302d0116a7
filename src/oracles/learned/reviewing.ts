// Saving reviewers' verdicts, so that none replaces another's.
import { groupBy } from '../../base/collections.js';
import { InputError } from '../../base/input-error.js';
import { largest } from '../../base/summary-statistics.js';
import type { RowEdit } from '../../formats/table-edit.js';
import { appendToJournal, lostVerdicts, type GivenVerdict } from './journal.js';
import { changeLedger, pathInLedger, verdictEdit } from './ledger-edit.js';
import { maskKey, sameReviewer } from './ledger-rows.js';
import { entryOf, ORACLE, readLedger, type Entry, type Ledger } from './ledger.js';
import type { MaskVerdict } from './verdicts.js';

export interface PostedVerdict extends Pick<Entry, 'case' | 'version' | 'mask'> {
  readonly by: string;
  /** Null takes the reviewer's verdict back. */
  readonly verdict: MaskVerdict | null;
  /** The verdict that the reviewer knows to stand under that name. */
  readonly was: MaskVerdict | null;
}

export const verdictBy = ({ reviews }: Entry, name: string): MaskVerdict | null =>
  reviews.find(({ by }) => sameReviewer(by, name))?.verdict ?? null;

/** The name under which a verdict is saved. */
function signatureOf(entry: Entry, { by, verdict, was }: PostedVerdict): string {
  const standing = verdictBy(entry, by);
  if (standing !== null && standing !== was) {
    if (verdict === null) {
      throw new InputError({ problem: 'this verdict has been given anew elsewhere', remedy: 'It stays as it is.' });
    }
    // Someone else has judged under the same name, or without one.
    for (let number = 2; ; number++) {
      const name = `${by || 'reviewer'} ${number}`;
      if (verdictBy(entry, name) === null) return name;
    }
  }
  if (by !== '' || verdict === null || entry.rows.some((row) => row.by === '')) return by;
  // A reviewer without a name is taken to be the one for whom an open row waits.
  return entry.rows.find((row) => row.verdict === null && !sameReviewer(row.by, ORACLE))?.by ?? '';
}

/** Saves a verdict in the ledger and its journal, and returns the name that it stands under. */
export function saveVerdict(file: string, posted: PostedVerdict): string {
  const { case: name, version, mask, verdict } = posted;
  let saved: GivenVerdict[] = [];
  function editsFor(ledger: Ledger): RowEdit[] {
    const entry = entryOf(ledger, name, version);
    if (entry?.mask !== mask) {
      throw new InputError({ file, problem: 'the ledger no longer has this mask', remedy: 'Reload the page.' });
    }
    const by = signatureOf(entry, posted);
    const was = verdictBy(entry, by);
    saved = [{ case: name, version, mask: pathInLedger(file, mask), by, verdict, was }];
    return verdict === was ? [] : [verdictEdit(ledger, entry, by, verdict)];
  }
  changeLedger(file, editsFor, () => appendToJournal(file, saved));
  return saved[0].by;
}

/** Two reviewers of one mask would both take its open row, so one edit restores one verdict of each mask. */
function restoringEdits(ledger: Ledger): RowEdit[] {
  const lost = groupBy(lostVerdicts(ledger), (each) => maskKey(each.case, each.version));
  return [...lost.values()].map(([{ case: name, version, mask, by, verdict }]) => {
    const entry = entryOf(ledger, name, version);
    if (entry) return verdictEdit(ledger, entry, by, verdict);
    return { cells: { case: name, version, mask, verdict: verdict ?? '', by } };
  });
}

/** Puts the verdicts that the ledger has lost back into it. */
export function restoreLost(file: string): void {
  const byMask = groupBy(lostVerdicts(readLedger(file)), (each) => maskKey(each.case, each.version));
  for (let rounds = largest([...byMask.values()].map(({ length }) => length)); rounds > 0; rounds--) {
    changeLedger(file, restoringEdits);
  }
}

/** Takes the ledger to be right as it is, so that the verdicts which it lacks are not named again. */
export function forgetLost(file: string): void {
  let forgotten: GivenVerdict[] = [];
  function noEdits(ledger: Ledger): RowEdit[] {
    forgotten = lostVerdicts(ledger).map((each) => ({ ...each, verdict: each.was, was: each.verdict }));
    return [];
  }
  changeLedger(file, noEdits, () => appendToJournal(file, forgotten));
}
