// An editor on the recorded inputs of many trials, side by side as the trials of a run are.
import { groupBy } from '../base/collections.js';
import type { Case } from '../cases/case.js';
import type { Hosts } from '../editing/hosts.js';
import { jobsByCase } from '../pool/jobs-by-case.js';
import { performAll, type PoolOptions } from '../pool/pool.js';
import type { Run } from '../runs/open.js';
import type { TrialKey, TrialRecord } from '../runs/trial-record.js';
import { actionAt } from '../simulation/repeat.js';
import type { PlannedEditor } from '../suites/plan-editors.js';
import type { Prepared } from '../suites/prepare.js';
import type { TrialPair } from './checks/pair.js';
import { lockstepTrial, type LockstepTrial } from './lockstep-trial.js';
import { noiseOf, type Noise, type Noises } from './noise.js';
import { scoredPairs } from './pairing.js';

/** How often a run is repeated once it has shown noise. */
const NOISY_REPETITIONS = 3;

/** A finished run, with the editors that made it. */
export interface LiveRun {
  readonly run: Run;
  readonly prepared: Prepared;
  readonly hosts: Hosts;
  readonly pool: PoolOptions;
}

/** A trial of a run whose inputs an editor is to answer. */
export interface Question {
  readonly run: Run;
  readonly key: TrialKey;
  readonly editor: PlannedEditor;
  /** It is also given the input that the trial's own editor did not survive. */
  readonly withFailedStep?: boolean;
}

interface LockstepOrder extends Pick<PlannedEditor, 'launch' | 'options'> {
  readonly index: number;
  readonly trial: TrialRecord;
  readonly lastStep: number;
}

export const performLockstep = (
  theCase: Case,
  { trial, lastStep, launch, options }: LockstepOrder,
  hosts: Hosts,
): Promise<LockstepTrial> => lockstepTrial({ host: hosts.of(launch), options }, theCase, trial, lastStep);

/** The answers, in the order of the questions. Those on one case have to follow each other. */
export async function answersTo(questions: readonly Question[], live: LiveRun): Promise<LockstepTrial[]> {
  const { prepared, hosts, pool } = live;
  const caseIndices = new Map(prepared.manifest.cases.map(({ name }, index) => [name, index]));
  const answers: LockstepTrial[] = [];
  const jobs = jobsByCase(questions.entries(), {
    caseOf: ([, { key }]) => caseIndices.get(key.case) as number,
    take: prepared.cases.take,
    share: (theCase) => theCase,
    taskOf([index, { run, key, editor, withFailedStep }]): LockstepOrder {
      const trial = { ...(run.trial(key) as TrialRecord), editor: editor.name };
      const lastStep = trial.steps.length - (withFailedStep && actionAt(trial, trial.steps.length) ? 0 : 1);
      return { index, trial, lastStep, launch: editor.launch, options: editor.options };
    },
  });
  const work = { perform: performLockstep, file: 'dist/src/gate/lockstep-run.js' };
  const onResult = (answer: LockstepTrial, { index }: LockstepOrder): void => void (answers[index] = answer);
  if (questions.length > 0) await performAll({ ...work, hosts, jobs, count: questions.length, onResult }, pool);
  return answers;
}

export const keyOf = ({ case: name, editor, user, seed }: TrialKey): TrialKey => ({ case: name, editor, user, seed });

export const editorNamed = ({ prepared }: LiveRun, name: string | undefined): PlannedEditor =>
  prepared.plan.editors.filter((editor) => editor.name === name)[0];

/** With the same strokes and the same answers, the new trial already is a lockstep run. */
const wentAnotherWay = ({ partedAt, base, next }: TrialPair): boolean =>
  partedAt !== null || !base.failure !== !next.failure;

/** The pairs with the run's editors' answers to the base's steps, which are asked for only where `isNeeded`. */
async function inLockstep(
  live: LiveRun,
  base: Run,
  pairs: TrialPair[],
  isNeeded = wentAnotherWay,
): Promise<TrialPair[]> {
  const asked = pairs.filter(isNeeded);
  const questions = asked.map((pair) => ({
    run: base,
    key: keyOf(pair.base),
    editor: editorNamed(live, pair.next.editor),
  }));
  const answers = new Map((await answersTo(questions, live)).map((answer, index) => [asked[index], answer]));
  return pairs.map((pair) => ({
    ...pair,
    lockstep: answers.get(pair) ?? { ...pair.next, departures: [], changedSteps: 0, worst: [] },
  }));
}

/** Pairs up the trials of a baseline and a run, and has the run's editors answer the baseline's steps. */
export const lockstepPairs = (live: LiveRun, baseline: Run): Promise<TrialPair[]> =>
  inLockstep(live, baseline, scoredPairs(baseline, live.run));

/** Repeats a run in lockstep with itself, to find the editors that answer otherwise the second time. */
export async function measureNoise(live: LiveRun): Promise<Noises> {
  const twins = scoredPairs(live.run, live.run, { withQuality: false });
  const pairs = await inLockstep(live, live.run, twins, () => true);
  const noisy = new Set(pairs.filter(({ lockstep }) => lockstep?.changedSteps).map(({ next }) => next.editor));
  for (let round = 1; round < NOISY_REPETITIONS && noisy.size > 0; round++) {
    pairs.push(...(await inLockstep(live, live.run, twins, ({ next }) => noisy.has(next.editor))));
  }
  const noises = new Map<string, Noise>();
  for (const [editor, own] of groupBy(pairs, ({ next }) => next.editor)) {
    if (noisy.has(editor)) noises.set(editor, noiseOf(own));
  }
  return noises;
}
