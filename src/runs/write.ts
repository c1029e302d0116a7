import { existsSync, readdirSync } from 'node:fs';
import { onFile, writeWhole } from '../base/files.js';
import { InputError } from '../base/input-error.js';
import { encodeMasks, encodeTrial, type CaseMasks } from './encoding.js';
import { logFile, manifestFile, masksFile, trialFile } from './layout.js';
import { isLockFile } from './lock.js';
import { relativeSource, type Manifest } from './manifest.js';
import type { StopReason, TrialRecord } from './trial-record.js';

/** What `writeWhole` leaves of a run's file when its process is killed. */
export const isUnfinishedFile = (name: string): boolean => /^(run\.json|\w+[/\\]\d+\.(json\.gz|log))\.\d+$/.test(name);

/** Refuses a folder that holds anything but what a run leaves before its first file. A missing one is fine. */
export function requireEmptyFolder(folder: string): void {
  if (folder === '') throw new InputError({ problem: '--out is empty', remedy: 'Name a folder.' });
  const names = existsSync(folder) ? onFile(folder, () => readdirSync(folder)) : [];
  if (names.every((name) => isLockFile(name) || isUnfinishedFile(name))) return;
  const remedy = 'Give --out a new or empty folder.';
  if (!existsSync(manifestFile(folder)))
    throw new InputError({ file: folder, problem: 'the folder is not empty', remedy });
  throw new InputError({
    file: folder,
    problem: 'the folder holds another run',
    remedy: `${remedy} An interrupted run continues with run --resume.`,
  });
}

/** The text of run.json, whose paths start from `folder`. */
export function manifestText(manifest: Manifest, folder: string): string {
  const cases = manifest.cases.map((each) => ({ ...each, source: relativeSource(each.source, folder) }));
  return `${JSON.stringify({ ...manifest, cases }, null, 2)}\n`;
}

export const writeManifest = (folder: string, manifest: Manifest): void =>
  writeWhole(manifestFile(folder), manifestText(manifest, folder));

export const writeMasks = (folder: string, caseIndex: number, masks: CaseMasks): void =>
  writeWhole(masksFile(folder, caseIndex), encodeMasks(masks));

/** All that the editor printed in a trial, by step, and why it failed. */
function logText({ steps, failure }: TrialRecord): string {
  const parts = steps.filter(({ log }) => log).map(({ step, log }) => `--- step ${step}\n${log.trimEnd()}\n`);
  if (failure) parts.push(`--- ${failure.message}\n${failure.log}`);
  return parts.join('');
}

/** A trial as the contents of its files, in which form it passes between threads and machines. */
export interface PackedTrial {
  readonly stop: StopReason;
  readonly log: string;
  readonly record: Uint8Array;
}

export const packTrial = (trial: TrialRecord): PackedTrial => ({
  stop: trial.stop,
  log: logText(trial),
  record: encodeTrial(trial),
});

/** A trial counts as finished once its record exists, so that is written last. */
export function writePackedTrial(folder: string, index: number, { log, record }: Omit<PackedTrial, 'stop'>): void {
  if (log) writeWhole(logFile(folder, index), log);
  writeWhole(trialFile(folder, index), record);
}

export const writeTrial = (folder: string, index: number, trial: TrialRecord): void =>
  writePackedTrial(folder, index, packTrial(trial));
