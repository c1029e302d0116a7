// The server behind the review page. Each request reads the ledger, and each verdict is written at once.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { ReviewList } from '../../../reports/oracle/review-list.js';
import { reviewPage } from '../../../reports/oracle/review-page.js';
import { FOR_IMAGES, packed } from '../../../reports/page/shell.js';
import { onFile } from '../../base/files.js';
import { InputError, messageOf } from '../../base/input-error.js';
import { onceEach } from '../../cases/problems.js';
import { given } from '../../cases/source.js';
import { warnOfLedger } from '../../oracles/learned/ledger-doubts.js';
import { maskKey, sameReviewer } from '../../oracles/learned/ledger-rows.js';
import { entryOf, ORACLE, readLedger, type Entry, type Ledger } from '../../oracles/learned/ledger.js';
import { forgetLost, restoreLost, saveVerdict, verdictBy } from '../../oracles/learned/reviewing.js';
import { VERDICTS, type MaskVerdict } from '../../oracles/learned/verdicts.js';
import { sha256 } from '../../runs/manifest.js';
import type { Read } from '../../schemas/options.js';
import { reviewOptions, type ReviewOptions, type ReviewServer } from '../../schemas/oracle.js';
import { addRunToLedger } from './add-run.js';
import { serveOnLoopback, type Reply } from './loopback.js';
import { listOf } from './review-rows.js';
import { sceneFor, stampOf } from './review-scene.js';

type Settings = Read<typeof reviewOptions>;

const FOR_LOST = { restore: restoreLost, forget: forgetLost };

function namedEntry(ledger: Ledger, names: URLSearchParams): Entry {
  const entry = entryOf(ledger, names.get('case') ?? '', names.get('version') ?? '');
  if (entry) return entry;
  throw new InputError({ file: ledger.file, problem: 'the ledger has no such row now', remedy: 'Reload the page.' });
}

function parseVerdict(text: string | null): MaskVerdict | null {
  const verdict = VERDICTS.find((known) => known === text);
  if (verdict || text === '') return verdict ?? null;
  throw new InputError({ problem: 'this is not a verdict', remedy: 'Reload the page.' });
}

function requirePerson(by: string): void {
  if (!sameReviewer(by, ORACLE)) return;
  throw new InputError({
    problem: `"${ORACLE}" marks the verdicts that no person gave`,
    remedy: 'Give --by another name.',
  });
}

/**
 * Saves a posted verdict, and returns the name that it stands under. The page says which mask it has `shown`, and what
 * its own verdict `was`. For a client that does not, `lastShown` and the ledger's `revision` stand in.
 */
async function takeVerdict(ledger: Ledger, form: URLSearchParams, name: string, lastShown?: string): Promise<string> {
  const [entry, verdict, by] = [namedEntry(ledger, form), parseVerdict(form.get('verdict')), form.get('by') ?? name];
  requirePerson(by);
  const shown = form.get('shown') ?? lastShown;
  if (verdict !== null && shown !== undefined && shown !== (await stampOf(ledger, entry))) {
    const problem = 'the mask has changed since it was shown, so this verdict was not saved';
    throw new InputError({ file: entry.mask, problem, remedy: 'Look at it again, and judge it anew.' });
  }
  const knowsLedger = by !== '' || form.get('revision') === sha256(ledger.text);
  const was = form.has('was') ? parseVerdict(form.get('was')) : knowsLedger ? verdictBy(entry, by) : null;
  return saveVerdict(ledger.file, { ...entry, by, verdict, was });
}

function ledgerOf(ledgerOrRun: string, options: Settings): string {
  const isRun = onFile(ledgerOrRun, () => statSync(ledgerOrRun).isDirectory());
  if (!isRun && options.ledger !== undefined) {
    throw new InputError({ file: ledgerOrRun, problem: 'this is not a run folder', remedy: 'Leave --ledger out.' });
  }
  const file = isRun ? (options.ledger ?? join(ledgerOrRun, 'ledger.csv')) : ledgerOrRun;
  if (isRun) addRunToLedger(ledgerOrRun, file);
  return file;
}

/** Serves a page on which a person judges the open masks of a ledger, or the last masks of a run. */
export async function reviewMasks(ledgerOrRun: string, asked: ReviewOptions = {}): Promise<ReviewServer> {
  const options = reviewOptions.read(asked);
  const [by, warn] = [options.by?.trim() ?? '', onceEach(options.warn ?? console.warn)];
  requirePerson(by);
  const file = ledgerOf(ledgerOrRun, options);
  if (options.lost) FOR_LOST[options.lost](file);
  function currentList(): ReviewList {
    const ledger = readLedger(file);
    warnOfLedger(ledger, warn);
    return listOf(ledger, { ...options, by });
  }
  const masks = currentList().rows.filter(({ due }) => due).length;

  const lastShown = new Map<string, string>();
  const keyIn = (names: URLSearchParams): string => maskKey(names.get('case') ?? '', names.get('version') ?? '');
  const list = (signed = by): Reply => ({
    type: 'application/json',
    body: JSON.stringify({ ...currentList(), by: signed }),
  });
  const server = await serveOnLoopback(
    {
      'GET /': () => ({ type: 'text/html', body: reviewPage(file) }),
      'GET /list': () => list(),
      'GET /scene': async (query) => {
        const ledger = readLedger(file);
        const scene = await sceneFor(ledger, namedEntry(ledger, query), { label: 'all', ...given(options), warn });
        lastShown.set(keyIn(query), scene.shown);
        return { type: 'application/gzip', body: packed(scene, FOR_IMAGES) };
      },
      'POST /verdict': async (_, body) => {
        const form = new URLSearchParams(body);
        return list(await takeVerdict(readLedger(file), form, by, lastShown.get(keyIn(form))));
      },
      'POST /restore': () => (restoreLost(file), list()),
      'POST /forget': () => (forgetLost(file), list()),
    },
    options.port ?? 0,
  );
  async function close(): Promise<void> {
    await server.close();
    try {
      currentList();
    } catch (error) {
      warn(messageOf(error));
    }
  }
  return { url: server.url, ledger: file, masks, close };
}
