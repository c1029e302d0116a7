// Times trials: as a user runs them, in a process of their own.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { packageFile } from '../src/base/package.js';
import { sum } from '../src/base/summary-statistics.js';
import { openRun } from '../src/runs/open.js';

export interface CaseFiles {
  readonly reference: string;
  readonly initial: string;
}

export const filesIn = (folder: string): CaseFiles => ({
  reference: resolve(folder, 'reference.nii.gz'),
  initial: resolve(folder, 'initial.nii.gz'),
});

export function inScratch<Result>(use: (folder: string) => Result): Result {
  const folder = mkdtempSync(join(tmpdir(), 'segsim-bench-'));
  try {
    return use(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export interface CommandCost {
  readonly seconds: number;
  /** The peaks of segsim and of its editors' processes, added up. */
  readonly peakMb: number;
  readonly ownPeakMb: number;
  /** `simulator_ms` of the first trial's step 0. */
  readonly firstMs: number;
  /** `simulator_ms` of every step after step 0. */
  readonly stepsMs: number[];
}

/** `segsim run` on one case's files or on a suite. `launcher` is a command that starts Node, such as `taskset`. */
export function runCommand(
  input: CaseFiles | string,
  flags: readonly string[],
  jobs = 1,
  launcher: readonly string[] = [],
): CommandCost {
  const cases = typeof input === 'string' ? [input] : ['--reference', input.reference, '--initial', input.initial];
  return inScratch((folder) => {
    const [out, start] = [join(folder, 'run'), performance.now()];
    const watcher = new URL('./peak-memory.js', import.meta.url).href;
    const command = ['--import', watcher, packageFile('dist/src/cli/main.js'), 'run', ...cases, ...flags];
    const [program, ...args] = [...launcher, process.execPath, ...command, '--jobs', String(jobs), '--out', out];
    const { status, stderr } = spawnSync(program, args, { encoding: 'utf8' });
    const seconds = (performance.now() - start) / 1000;
    if (status !== 0) throw new Error(stderr);
    const timesMs = [...openRun(out).trials()].map(({ steps }) => steps.map((step) => step.simulatorMs));
    const peaksMb = [...stderr.matchAll(/^peak MB: (.*)$/gm)].map(([, mb]) => Number(mb));
    const stepsMs = timesMs.flatMap((ofTrial) => ofTrial.slice(1));
    return { seconds, firstMs: timesMs[0][0], stepsMs, peakMb: sum(peaksMb), ownPeakMb: peaksMb[0] };
  });
}
