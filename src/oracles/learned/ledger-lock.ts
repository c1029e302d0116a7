// Lets one segsim process at a time change a ledger, on this machine or on another that shares the folder.
import { existsSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { explainFileError, makeFolder, onFile } from '../../base/files.js';

/** An edit takes milliseconds, so a lock of this age was left by a process that has died. */
const STALE_MS = 20_000;
/** A file server's clock may differ from ours, so a lock that looks stale also has to stay unchanged for this long. */
const WATCH_MS = 1000;
const RETRY_MS = 5;

function tryToCreate(lock: string): boolean {
  try {
    writeFileSync(lock, '', { flag: 'wx' });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw explainFileError(error, dirname(lock));
  }
}

function acquire(lock: string): void {
  let watched: { madeMs?: number; sinceMs: number } = { sinceMs: Date.now() };
  while (!tryToCreate(lock)) {
    const [madeMs, nowMs] = [statSync(lock, { throwIfNoEntry: false })?.mtimeMs, Date.now()];
    if (madeMs !== watched.madeMs) watched = { madeMs, sinceMs: nowMs };
    const looksStale = madeMs !== undefined && Math.abs(nowMs - madeMs) > STALE_MS;
    if (looksStale && nowMs - watched.sinceMs > WATCH_MS) rmSync(lock, { force: true });
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
  }
}

export function withLedgerLock<Result>(file: string, work: () => Result): Result {
  onFile(file, () => makeFolder(dirname(file)));
  const lock = `${existsSync(file) ? realpathSync(file) : file}.lock`;
  acquire(lock);
  try {
    return work();
  } finally {
    rmSync(lock, { force: true });
  }
}
