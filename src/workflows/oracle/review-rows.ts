// What a reviewer is told of the ledger: each mask's verdicts, and which masks are due.
import type { ReviewList } from '../../../reports/oracle/review-list.js';
import { lostText, lostVerdicts } from '../../oracles/learned/journal.js';
import { sameReviewer } from '../../oracles/learned/ledger-rows.js';
import { entriesOfVersion, type Entry, type Ledger } from '../../oracles/learned/ledger.js';
import { verdictBy } from '../../oracles/learned/reviewing.js';
import { sha256 } from '../../runs/manifest.js';
import type { ReviewOptions } from '../../schemas/oracle.js';

/** A mask waits for a reviewer while nobody has judged it, where a row names that reviewer, and where others are tied. */
function isDue(entry: Entry, by: string): boolean {
  if (verdictBy(entry, by) !== null) return false;
  if (by !== '' && entry.rows.some((row) => sameReviewer(row.by, by))) return true;
  return entry.verdict === null && (entry.reviews.length > 0 || entry.oracleVerdict === null);
}

export function listOf(
  ledger: Ledger,
  { candidate, all = false, by = '' }: Pick<ReviewOptions, 'candidate' | 'all' | 'by'>,
): ReviewList {
  const entries = candidate === undefined ? ledger.entries : entriesOfVersion(ledger, candidate);
  const rows = entries.map((entry) => ({
    case: entry.case,
    version: entry.version,
    verdict: entry.verdict,
    reviews: entry.reviews.map((review) => ({ by: review.by, verdict: review.verdict })),
    own: verdictBy(entry, by),
    oracleVerdict: entry.oracleVerdict,
    due: all || isDue(entry, by),
  }));
  const lost = lostVerdicts(ledger);
  return { revision: sha256(ledger.text), by, rows, lost: lost.length > 0 ? lostText(lost) : null };
}
