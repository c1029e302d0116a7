// The loop that turns trials into jobs, for every command that runs editors on cases.
import type { Case } from '../cases/case.js';
import type { EditorLaunch } from '../editing/host.js';
import { bytesToSimulate, type Job } from './pool.js';

export interface JobRecipe<Trial, Shared, Task> {
  readonly caseOf: (trial: Trial) => number;
  /** Loads a case by its number. */
  readonly take: (caseIndex: number) => Promise<Case>;
  /** What the jobs of one case have in common, which may be the case itself. */
  readonly share: (theCase: Case) => Shared;
  readonly taskOf: (trial: Trial) => Task;
  /** How many times the memory of a plain trial a job needs; by default 1. */
  readonly memoryFactor?: number;
}

/**
 * A job for each trial, for `performAll`. Trials of one case have to follow each other. They are taken one at a time,
 * and a case is loaded when its first trial comes, so that few cases are in memory at once.
 */
export async function* jobsByCase<Trial, Shared, Task extends { readonly launch: EditorLaunch }>(
  trials: Iterable<Trial>,
  { caseOf, take, share, taskOf, memoryFactor = 1 }: JobRecipe<Trial, Shared, Task>,
): AsyncGenerator<Job<Shared, Task>> {
  let loaded: { readonly index: number; readonly shared: Shared; readonly bytes: number } | undefined;
  for (const trial of trials) {
    const index = caseOf(trial);
    if (loaded?.index !== index) {
      const theCase = await take(index);
      loaded = { index, shared: share(theCase), bytes: memoryFactor * bytesToSimulate(theCase) };
    }
    const task = taskOf(trial);
    yield { shared: loaded.shared, task, kind: task.launch.kind, bytes: loaded.bytes };
  }
}
