// What is worth a warning in a ledger that can be read.
import { groupBy } from '../../base/collections.js';
import type { Warn } from '../../base/input-error.js';
import { folded } from '../../cases/labels.js';
import { lostText, lostVerdicts } from './journal.js';
import type { Entry, Ledger } from './ledger.js';

/** In a ledger that is sorted by case, a version that the first case lacks would pass for the newest. */
function warnOfOrder({ file, versions, cases }: Ledger, warn: Warn): void {
  const isAgainst = (own: readonly Entry[]): boolean =>
    own.some(({ version }, i) => i > 0 && versions.indexOf(version) < versions.indexOf(own[i - 1].version));
  const against = [...cases.values()].filter(isAgainst).length;
  if (2 * against <= cases.size) return;
  const order = `by their first rows the versions are in the order ${versions.join(', ')}`;
  warn(`${file}: ${order}, though most cases list them in another. Sort the rows from the oldest version on.`);
}

function warnOfGroups({ file, table }: Ledger, warn: Warn): void {
  const grouped = table.rows.filter((row) => row.get('group') !== '');
  for (const [name, [first, ...rest]] of groupBy(grouped, (row) => row.get('case'))) {
    const other = rest.find((row) => folded(row.get('group')) !== folded(first.get('group')));
    if (!other) continue;
    const problem = `case "${name}" is in the group "${first.get('group')}" on line ${first.line}, which counts`;
    return warn(`${file}:${other.line}: ${problem}. Give all rows of a case one group, such as its patient.`);
  }
}

function warnOfLost(ledger: Ledger, warn: Warn): void {
  const lost = lostVerdicts(ledger);
  if (lost.length === 0) return;
  const remedy = '"segsim oracle review LEDGER --lost restore" puts them back, and "--lost forget" lets them go.';
  warn(`${ledger.file}: ${lostText(lost)} ${remedy}`);
}

/** Two objects or labels of one scan are alike, so a model that learns from one does too well on the other. */
export function warnOfSharedImages({ file, entries }: Ledger, warn: Warn): void {
  const judged = entries.filter(({ image, reviews }) => image !== undefined && reviews.length > 0);
  const groupOf = (entry: Entry): string => entry.group ?? entry.case;
  for (const [first, ...rest] of groupBy(judged, ({ image }) => image).values()) {
    const other = rest.find((entry) => groupOf(entry) !== groupOf(first));
    if (!other) continue;
    const problem = `the cases "${first.case}" and "${other.case}" share an image but no group, which flatters validation`;
    return warn(`${file}:${other.line}: ${problem}. Give them one name in a column "group".`);
  }
}

export function warnOfLedger(ledger: Ledger, warn: Warn): void {
  for (const check of [warnOfOrder, warnOfGroups, warnOfLost]) check(ledger, warn);
}
