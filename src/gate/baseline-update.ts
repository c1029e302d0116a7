// Makes a run the baseline. All work is done inside the baseline's folder, which may be a mount point.
import { existsSync, readFileSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { range } from '../base/collections.js';
import { onFile, writeWhole } from '../base/files.js';
import { InputError } from '../base/input-error.js';
import { encodeTrial } from '../runs/encoding.js';
import { manifestFile, masksFile, stepsFile, trialFile } from '../runs/layout.js';
import { lockFolder, type Lock } from '../runs/lock.js';
import { trialCount, trialKeyAt, type Manifest } from '../runs/manifest.js';
import { requireKnownFormat, type Run } from '../runs/open.js';
import type { TrialRecord } from '../runs/trial-record.js';
import { manifestText } from '../runs/write.js';
import { storedFacts, type EditorFacts } from './baseline-format.js';
import { entriesOf, finishUpdate, pendingFolder, recoverBaseline, trialsFolder } from './baseline.js';
import { leanTrial, portableCase, portableEditor } from './portable.js';

const visibleIn = (folder: string): string[] => entriesOf(folder).filter((entry) => !entry.startsWith('.'));

/** Whether all that an update would replace is segsim's own. The manifest is read as text, since it may be damaged. */
function holdsBaseline(folder: string): boolean {
  const [trials, file] = [visibleIn(trialsFolder(folder)), manifestFile(folder)];
  const manifest = existsSync(file) ? onFile(file, () => readFileSync(file, 'latin1')) : '';
  const format = /"format":\s*(\d+),\s*"versions"/.exec(manifest)?.[1];
  if (format !== undefined) requireKnownFormat(Number(format), file);
  return trials.every((entry) => /^\d+\.json\.gz/.test(entry)) && (trials.length > 0 || format !== undefined);
}

/** Refuses a folder that holds something other than a baseline, whole or damaged. A fresh volume has `lost+found`. */
function requireReplaceable(folder: string): void {
  const isEmpty = visibleIn(folder).every((entry) => entry === 'lost+found');
  const isRun = existsSync(stepsFile(folder)) || existsSync(masksFile(folder, 0));
  if (isEmpty || (holdsBaseline(folder) && !isRun)) return;
  const problem = isRun
    ? 'the folder holds a run, which is never overwritten'
    : 'the folder is not empty, and is no baseline';
  throw new InputError({ file: folder, problem, remedy: 'Give --baseline a folder of its own.' });
}

/** Holds a baseline's folder for `work`, so that a second writer is refused before it runs anything. */
export async function withBaselineLock<Result>(folder: string, work: (lock: Lock) => Promise<Result>): Promise<Result> {
  recoverBaseline(folder);
  requireReplaceable(folder);
  const isNew = !existsSync(folder);
  const lock = lockFolder(folder);
  try {
    return await work(lock);
  } finally {
    lock.release();
    if (isNew && existsSync(folder) && entriesOf(folder).length === 0) rmdirSync(folder);
  }
}

/** The cases that the old baseline has keep their order, and new ones follow, so the old trials keep their numbers. */
function inOrderOf(old: Manifest | null, manifest: Manifest): Manifest {
  const places = new Map(old?.cases.map(({ name }, index) => [name, index]));
  const placeOf = ({ name }: { name: string }): number => places.get(name) ?? places.size;
  return { ...manifest, cases: manifest.cases.toSorted((a, b) => placeOf(a) - placeOf(b)) };
}

/** Whether a file holds this trial already, apart from the editor's times. */
function holdsAlready(file: string, encoded: Uint8Array): boolean {
  const untimed = (bytes: Uint8Array): string => String(gunzipSync(bytes)).replace(/"editorMs":[^,}]+/g, '');
  try {
    return untimed(readFileSync(file)) === untimed(encoded);
  } catch {
    return false;
  }
}

export interface Update {
  readonly run: Run;
  readonly facts: EditorFacts;
  /** That of the baseline which is replaced, if it opens. */
  readonly old: Manifest | null;
  readonly lock: Lock;
}

/** The old baseline stays whole until the new one is. Files that need no change, and the user's own, are not touched. */
export function writeBaseline(folder: string, { run, facts, old, lock }: Update): void {
  const manifest = inOrderOf(old, run.manifest);
  const draft = join(folder, '.draft');
  onFile(folder, () => {
    rmSync(draft, { recursive: true, force: true });
    const surplus = new Set(visibleIn(trialsFolder(folder)));
    for (const index of range(trialCount(manifest))) {
      const encoded = encodeTrial(leanTrial(run.trial(trialKeyAt(manifest, index)) as TrialRecord));
      if (!holdsAlready(trialFile(folder, index), encoded)) writeWhole(trialFile(draft, index), encoded);
      surplus.delete(basename(trialFile(folder, index)));
    }
    for (const name of surplus) writeWhole(join(trialsFolder(draft), name), '');
    const cases = manifest.cases.map((record) => portableCase(record, folder));
    const portable = { ...manifest, cases, editors: manifest.editors.map(portableEditor), ...storedFacts(facts) };
    writeWhole(manifestFile(draft), manifestText(portable, folder));
    lock.renew();
    renameSync(draft, pendingFolder(folder));
  });
  finishUpdate(folder);
}
