import type { Run } from '../runs/open.js';
import type { PackedTrial } from '../runs/write.js';
import type { Hosts } from '../editing/hosts.js';
import type { Plan } from '../suites/plan.js';
import { bytesToSimulate, performAll, type Job, type PoolOptions } from '../pool/pool.js';
import type { Prepared } from '../suites/prepare.js';
import { writeRun, type RunWriter, type RunWriterOptions } from './run-writer.js';
import { orderOf, TRIAL_WORK, type Stage, type TrialOrder } from './trial-work.js';

export type { Progress } from './run-writer.js';

export interface ExecuteOptions extends PoolOptions, RunWriterOptions {}

async function* jobsOf(plan: Plan, writer: RunWriter): AsyncGenerator<Job<Stage, TrialOrder>> {
  for await (const { theCase, trials } of writer.cases()) {
    const shared = { theCase, oracles: plan.oracles };
    for (const index of trials) {
      const task = orderOf(plan, index);
      yield { shared, task, kind: task.launch.kind, bytes: bytesToSimulate(theCase) };
    }
  }
}

/** Runs every trial into a run folder, on this machine. */
export function execute(prepared: Prepared, hosts: Hosts, folder: string, options: ExecuteOptions): Promise<Run> {
  return writeRun(prepared, folder, options, (writer) => {
    const jobs = jobsOf(prepared.plan, writer);
    const onResult = (trial: PackedTrial, { index }: TrialOrder): void => writer.record(index, trial);
    return performAll({ ...TRIAL_WORK, hosts, jobs, count: writer.count, onResult }, options);
  });
}
