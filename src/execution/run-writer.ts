// The one writer of a run folder, wherever its trials are done.
import type { Case } from '../cases/case.js';
import { lockFolder } from '../runs/lock.js';
import { trialKeyAt } from '../runs/manifest.js';
import { openRun, type Run } from '../runs/open.js';
import type { StopReason, TrialKey } from '../runs/trial-record.js';
import { beginRun } from '../runs/resume.js';
import { plannedTrials } from '../runs/shard.js';
import { writeTables } from '../runs/tables.js';
import { writeMasks, writePackedTrial, type PackedTrial } from '../runs/write.js';
import type { Prepared } from '../suites/prepare.js';

export interface Progress {
  /** Those of an earlier attempt included. */
  readonly done: number;
  readonly total: number;
  /** The trial that has just ended. */
  readonly trial: TrialKey & { readonly stop: StopReason };
}

export interface RunWriterOptions {
  /** Continues the run that the folder holds, if it has the same inputs and settings. An empty folder starts anew. */
  readonly resume?: boolean;
  readonly onProgress?: (progress: Progress) => void;
}

export interface RunWriter {
  /** The numbers of the trials that are left to do, with those of one case next to each other. */
  readonly open: readonly number[];
  /** Fetches a case, and stores its masks. Call it before any of the case's trials is recorded. */
  takeCase(caseIndex: number): Promise<Case>;
  record(index: number, trial: PackedTrial): void;
}

/** Holds the folder while `perform` records the trials that it lacks, and then writes its tables. */
export async function writeRun(
  { manifest, cases }: Prepared,
  folder: string,
  { resume, onProgress }: RunWriterOptions,
  perform: (writer: RunWriter) => Promise<void>,
): Promise<Run> {
  const lock = lockFolder(folder);
  try {
    const [planned, finished] = [plannedTrials(manifest), new Set(beginRun(folder, manifest, resume))];
    const open = planned.filter((index) => !finished.has(index));
    let done = planned.length - open.length;
    await perform({
      open,
      async takeCase(caseIndex) {
        const theCase = await cases.take(caseIndex);
        writeMasks(folder, caseIndex, theCase);
        return theCase;
      },
      record(index, packed) {
        lock.renew();
        writePackedTrial(folder, index, packed);
        const trial = { ...trialKeyAt(manifest, index), stop: packed.stop };
        onProgress?.({ done: ++done, total: planned.length, trial });
      },
    });
    const run = openRun(folder);
    writeTables(run);
    return run;
  } finally {
    lock.release();
  }
}
