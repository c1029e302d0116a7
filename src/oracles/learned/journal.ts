// A record of each verdict that was given on the review page, in a file beside the ledger. A spreadsheet that had the
// ledger open meanwhile saves its older copy over those verdicts, and the journal is how they are found again.
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import { groupBy } from '../../base/collections.js';
import { InputError } from '../../base/input-error.js';
import { counted } from '../../base/text-table.js';
import { folded } from '../../cases/labels.js';
import { appendJsonLines, readJsonLines } from './json-lines.js';
import { sameReviewer } from './ledger-rows.js';
import { entryOf, type Ledger } from './ledger.js';

const FORMAT = 1;

const said = z.enum(['correct', 'incorrect']).nullable();

/** A line of format 1, which never changes. */
const lineSchema = z.object({
  format: z.literal(1),
  time: z.string(),
  case: z.string(),
  version: z.string(),
  /** From the ledger's folder. */
  mask: z.string(),
  by: z.string(),
  /** Null where the verdict was taken back. */
  verdict: said,
  /** The same reviewer's verdict before. */
  was: said,
});

type JournalLine = z.output<typeof lineSchema>;
export type GivenVerdict = Omit<JournalLine, 'format' | 'time'>;

const journalFile = (ledger: string): string => `${ledger}.journal`;

export function appendToJournal(ledger: string, verdicts: readonly GivenVerdict[]): void {
  const time = new Date().toISOString();
  appendJsonLines(
    journalFile(ledger),
    verdicts.map((each) => ({ ...each, format: FORMAT, time })),
  );
}

const newerLineSchema = z.object({ format: z.number().gt(FORMAT) });

/** Lines of a newer format are refused: without them, verdicts that have since been changed would pass for lost. */
function readJournal(file: string): JournalLine[] {
  return readJsonLines(file).flatMap((record) => {
    const line = lineSchema.safeParse(record).data;
    if (line) return line;
    const newer = newerLineSchema.safeParse(record).data;
    if (!newer) return [];
    const problem = `the journal has format version ${newer.format}, and this segsim reads up to ${FORMAT}`;
    throw new InputError({ file, problem, remedy: 'Update segsim.' });
  });
}

/**
 * The journal's verdicts in place of which the ledger has none, or one that the same reviewer had before. Any other
 * value is a person's own edit, and so is another mask. In the result, `was` is what the ledger has now.
 */
export function lostVerdicts(ledger: Ledger): JournalLine[] {
  const lines = readJournal(journalFile(ledger.file));
  const histories = groupBy(lines, (line) => JSON.stringify([line.case, line.version, folded(line.by)]));
  return [...histories.values()].flatMap((history) => {
    const last = history[history.length - 1];
    const entry = entryOf(ledger, last.case, last.version);
    const mask = resolve(dirname(ledger.file), last.mask);
    if (entry ? entry.mask !== mask : !existsSync(mask)) return [];
    const now = entry?.reviews.find(({ by }) => sameReviewer(by, last.by))?.verdict ?? null;
    const isOlder = now === null || history.some(({ was }) => was === now);
    return now !== last.verdict && isOlder ? [{ ...last, was: now }] : [];
  });
}

const MOST_NAMED = 20;

/** Names the verdicts, as a sentence. */
export function lostText(lost: readonly GivenVerdict[]): string {
  const named = lost
    .slice(0, MOST_NAMED)
    .map((each) => `${each.case}, ${each.version}: ${each.verdict ?? 'taken back'}${each.by && ` by ${each.by}`}`);
  const rest = lost.length > MOST_NAMED ? `; and ${lost.length - MOST_NAMED} more` : '';
  const cause = 'A spreadsheet may have saved an older copy';
  return `The ledger has lost ${counted(lost.length, 'verdict')} of the review page (${named.join('; ')}${rest}). ${cause}.`;
}
