// A baseline is a run folder cut down to run.json and the trials. This file opens one, and baseline-update.ts writes one.
import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { range } from '../base/collections.js';
import { makeFolder, onFile } from '../base/files.js';
import { InputError } from '../base/input-error.js';
import { manifestFile, trialFile } from '../runs/layout.js';
import { lockFolder } from '../runs/lock.js';
import { sha256, trialCount } from '../runs/manifest.js';
import { openRun, type Run } from '../runs/open.js';
import { editorFactsOf, readAcceptances } from './baseline-format.js';

const MAKE_ONE = 'Run the same command with --update to make one, and commit the folder.';

export const entriesOf = (folder: string): string[] =>
  existsSync(folder) ? onFile(folder, () => readdirSync(folder)) : [];

export const trialsFolder = (folder: string): string => dirname(trialFile(folder, 0));

/** Where an update's files wait once all of them are written. From then on the update counts as made. */
export const pendingFolder = (folder: string): string => join(folder, '.update');

/**
 * Moves an update's files into place, run.json last. It can be repeated after an interruption at any point. An empty
 * file stands for a trial that the new baseline lacks. The caller holds the folder's lock.
 */
export function finishUpdate(folder: string): void {
  const pending = pendingFolder(folder);
  if (!existsSync(pending)) return;
  onFile(folder, () => {
    makeFolder(trialsFolder(folder));
    for (const name of entriesOf(trialsFolder(pending))) {
      const [from, to] = [pending, folder].map((each) => join(trialsFolder(each), name));
      if (readFileSync(from).length > 0) renameSync(from, to);
      else rmSync(to, { force: true });
    }
    if (existsSync(manifestFile(pending))) renameSync(manifestFile(pending), manifestFile(folder));
    rmSync(pending, { recursive: true });
  });
}

/** Mends what a killed update has left. Earlier releases swapped two folders, and could be killed in between. */
export function recoverBaseline(folder: string): void {
  const swapped = join(dirname(resolve(folder)), `.${basename(resolve(folder))}.old`);
  if (!existsSync(folder) && existsSync(swapped)) onFile(folder, () => renameSync(swapped, folder));
  if (!existsSync(pendingFolder(folder))) return;
  const lock = lockFolder(folder);
  try {
    finishUpdate(folder);
  } finally {
    lock.release();
  }
}

export const hasBaseline = (folder: string): boolean =>
  entriesOf(folder).some((entry) => [manifestFile(folder), trialsFolder(folder)].includes(join(folder, entry)));

/** Opens a baseline or a whole run folder. Every trial is read, so that damage shows before any editor runs. */
export function openBaseline(folder: string): Run {
  recoverBaseline(folder);
  if (!hasBaseline(folder)) {
    throw new InputError({ file: folder, problem: 'there is no baseline here', remedy: MAKE_ONE });
  }
  const baseline = openRun(folder);
  editorFactsOf(baseline);
  readAcceptances(folder);
  for (const index of range(trialCount(baseline.manifest))) {
    const file = trialFile(folder, index);
    const remedy = 'Restore it, or renew the baseline with --update.';
    if (!existsSync(file)) throw new InputError({ file, problem: 'this trial of the baseline is missing', remedy });
    baseline.trialAt(index);
  }
  return baseline;
}

/** Changes with every update. Null where the folder has no whole baseline now. */
export function fingerprintOf(folder: string): string | null {
  const file = manifestFile(folder);
  return existsSync(file) && !existsSync(pendingFolder(folder)) ? sha256(onFile(file, () => readFileSync(file))) : null;
}
