import type { Run } from '../runs/open.js';
import type { PackedTrial } from '../runs/write.js';
import type { Hosts } from '../editing/hosts.js';
import { trialAt } from '../runs/manifest.js';
import { jobsByCase } from '../pool/jobs-by-case.js';
import { performAll, type PoolOptions } from '../pool/pool.js';
import type { Prepared } from '../suites/prepare.js';
import { writeRun, type RunWriterOptions } from './run-writer.js';
import { orderOf, TRIAL_WORK, type TrialOrder } from './trial-work.js';

export type { Progress } from './run-writer.js';

export interface ExecuteOptions extends PoolOptions, RunWriterOptions {}

/** Runs every trial into a run folder, on this machine. */
export function execute(prepared: Prepared, hosts: Hosts, folder: string, options: ExecuteOptions): Promise<Run> {
  const { plan } = prepared;
  return writeRun(prepared, folder, options, (writer) => {
    const jobs = jobsByCase(writer.open, {
      caseOf: (index) => trialAt(plan, index).case,
      take: writer.takeCase,
      share: (theCase) => ({ theCase, oracles: plan.oracles }),
      taskOf: (index) => orderOf(plan, index),
    });
    const onResult = (trial: PackedTrial, { index }: TrialOrder): void => writer.record(index, trial);
    return performAll({ ...TRIAL_WORK, hosts, jobs, count: writer.open.length, onResult }, options);
  });
}
