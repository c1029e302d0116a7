// A plan's editors on the recorded inputs of a baseline, side by side as the trials of a run are.
import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../base/collections.js';
import type { Case } from '../cases/case.js';
import type { EditorOptions } from '../editing/contract.js';
import type { EditorLaunch } from '../editing/host.js';
import { trialCount } from '../runs/manifest.js';
import type { Run } from '../runs/open.js';
import type { TrialRecord } from '../runs/trial-record.js';
import type { Hosts } from '../editing/hosts.js';
import { bytesToSimulate, performAll, type Job, type PoolOptions } from '../pool/pool.js';
import type { Prepared } from '../suites/prepare.js';
import { pairOf, type TrialPair } from './checks/pair.js';
import { noiseOf, type Noise, type Noises } from './noise.js';
import { pairedTrials } from './pairing.js';
import { lockstepTrial, type LockstepTrial } from './lockstep-trial.js';

/** How often a run is repeated once it has shown noise. */
const NOISY_REPETITIONS = 3;

/** A finished run, with the editors that made it. */
export interface LiveRun {
  readonly run: Run;
  readonly prepared: Prepared;
  readonly hosts: Hosts;
  readonly pool: PoolOptions;
}

interface LockstepOrder {
  readonly index: number;
  readonly base: TrialRecord;
  readonly launch: EditorLaunch;
  readonly options: EditorOptions;
}

export const performLockstep = (
  theCase: Case,
  { base, launch, options }: LockstepOrder,
  hosts: Hosts,
): Promise<LockstepTrial> => lockstepTrial({ host: hosts.of(launch), options }, theCase, base);

/** With the same strokes and the same answers, the new trial already is a lockstep run. */
function wentAnotherWay(base: TrialRecord, next: TrialRecord): boolean {
  const courseOf = ({ steps }: TrialRecord): unknown[] =>
    steps.map(({ action, change }) => [action?.interaction, action?.undo, change.runs]);
  return base.stop !== next.stop || !isDeepStrictEqual(courseOf(base), courseOf(next));
}

/** Pairs up the trials of a baseline and a run, and has the run's editors answer the baseline's steps where needed. */
export async function lockstepPairs(live: LiveRun, baseline: Run, isNeeded = wentAnotherWay): Promise<TrialPair[]> {
  const { run, prepared, hosts, pool } = live;
  const pairs: TrialPair[] = [];
  async function* jobs(): AsyncGenerator<Job<Case, LockstepOrder>> {
    for (const { record, trials } of pairedTrials(baseline, run)) {
      let shared: Case | undefined;
      for (const [base, next] of trials) {
        const [index, pair] = [pairs.length, pairOf(base, next, record.grid)];
        pairs.push({ ...pair, lockstep: { ...pair.next, departures: [], changedSteps: 0, worst: [] } });
        if (!isNeeded(base, next)) continue;
        shared ??= await prepared.cases.take(run.manifest.cases.indexOf(record));
        const [{ launch, options }] = prepared.plan.editors.filter(({ name }) => name === next.editor);
        const task = { index, base: { ...base, editor: next.editor }, launch, options };
        yield { shared, task, kind: launch.kind, bytes: bytesToSimulate(shared) };
      }
    }
  }
  const work = { perform: performLockstep, file: 'dist/src/gate/lockstep-run.js' };
  const onResult = (lockstep: LockstepTrial, { index }: LockstepOrder): void => {
    pairs[index] = { ...pairs[index], lockstep };
  };
  await performAll({ ...work, hosts, jobs: jobs(), count: trialCount(run.manifest), onResult }, pool);
  return pairs;
}

/** Repeats a run in lockstep with itself, to find the editors that answer otherwise the second time. */
export async function measureNoise(live: LiveRun): Promise<Noises> {
  const pairs = await lockstepPairs(live, live.run, () => true);
  const noisy = new Set(pairs.filter(({ lockstep }) => lockstep?.changedSteps).map(({ next }) => next.editor));
  for (let round = 1; round < NOISY_REPETITIONS && noisy.size > 0; round++) {
    pairs.push(...(await lockstepPairs(live, live.run, ({ editor }) => noisy.has(editor))));
  }
  const noises = new Map<string, Noise>();
  for (const [editor, own] of groupBy(pairs, ({ next }) => next.editor)) {
    if (noisy.has(editor)) noises.set(editor, noiseOf(own));
  }
  return noises;
}
