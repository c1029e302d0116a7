import { existsSync, readFileSync } from 'node:fs';
import { z } from 'zod';
import { range } from '../base/collections.js';
import { onFile, readText } from '../base/files.js';
import { InputError, messageOf, suggest } from '../base/input-error.js';
import { decodeMasks, decodeTrial, type CaseMasks } from './encoding.js';
import { manifestFile, masksFile, trialFile } from './layout.js';
import {
  absoluteSource,
  RUN_FORMAT,
  trialAt,
  trialCount,
  trialIndexOf,
  trialKeyAt,
  type CaseRecord,
  type Manifest,
} from './manifest.js';
import { upgradedManifest } from './stored/upgrade.js';
import type { TrialKey, TrialRecord } from './trial-record.js';

const MANIFEST_LIMIT_MB = 256;

/** Reads a stored file, and turns whatever is wrong with it into an InputError. */
export function undamaged<Value>(file: string, read: () => Value): Value {
  try {
    return onFile(file, read);
  } catch (error) {
    if (error instanceof InputError) throw error;
    const cause = error instanceof z.ZodError ? `${error.issues[0].path.join('.')} is wrong` : messageOf(error);
    throw new InputError({ file, problem: `the file is damaged (${cause})`, remedy: 'Restore it, or make it again.' });
  }
}

export function requireKnownFormat(format: number, file: string, newest = RUN_FORMAT): void {
  if (!(format > newest)) return;
  const problem = `it has format version ${format}, and this segsim reads up to ${newest}`;
  throw new InputError({ file, problem, remedy: 'Upgrade to a newer segsim.' });
}

function readManifest(folder: string): Manifest {
  const file = manifestFile(folder);
  if (!existsSync(file)) {
    const problem = existsSync(folder) ? 'this is no run folder: it has no run.json' : 'there is no such folder';
    throw new InputError({ file: folder, problem, remedy: 'Name a folder that `segsim run` wrote.' });
  }
  return undamaged(file, () => {
    const json = JSON.parse(readText(file, MANIFEST_LIMIT_MB)) as Pick<Manifest, 'format'>;
    requireKnownFormat(json.format, file);
    const stored = upgradedManifest(json);
    return { ...stored, cases: stored.cases.map((each) => ({ ...each, source: absoluteSource(each.source, folder) })) };
  });
}

/** A run folder for reading. Trials stay on disk until they are asked for, so a run of any size opens. */
export class Run {
  /** The paths of its cases' sources are absolute. */
  readonly manifest: Manifest;

  constructor(readonly folder: string) {
    this.manifest = readManifest(folder);
  }

  /** The numbers of the finished trials. An interrupted run and a shard lack some. */
  finished(): number[] {
    return range(trialCount(this.manifest)).filter((index) => existsSync(trialFile(this.folder, index)));
  }

  trialAt(index: number): TrialRecord {
    const file = trialFile(this.folder, index);
    const { grid } = this.manifest.cases[trialAt(this.manifest, index).case];
    return undamaged(file, () => {
      const trial = decodeTrial(readFileSync(file), grid);
      const expected = Object.entries(trialKeyAt(this.manifest, index));
      if (expected.some(([key, value]) => trial[key as keyof TrialKey] !== value))
        throw new Error('it holds another trial');
      return trial;
    });
  }

  /** The finished trials, in order, one at a time. */
  *trials(): Generator<TrialRecord> {
    for (const index of this.finished()) yield this.trialAt(index);
  }

  /** Null where the run has no such trial, or has not finished it. */
  trial(key: TrialKey): TrialRecord | null {
    const index = trialIndexOf(this.manifest, key);
    return index !== null && existsSync(trialFile(this.folder, index)) ? this.trialAt(index) : null;
  }

  caseNamed(name: string): CaseRecord {
    const { cases } = this.manifest;
    const found = cases.find((each) => each.name === name);
    if (found) return found;
    const remedy = suggest(
      name,
      cases.map((each) => each.name),
    );
    throw new InputError({ file: this.folder, problem: `the run has no case "${name}"`, remedy });
  }

  /** A case's reference and initial mask; null where the folder does not hold them, as in a baseline. */
  masksOf(name: string): CaseMasks | null {
    const record = this.caseNamed(name);
    const file = masksFile(this.folder, this.manifest.cases.indexOf(record));
    return existsSync(file) ? undamaged(file, () => decodeMasks(readFileSync(file), record.grid)) : null;
  }
}

export const openRun = (folder: string): Run => new Run(folder);
