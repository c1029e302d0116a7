// The trials of some runs, with each action set beside the mask that it was made on.
import { InputError, suggest } from '../base/input-error.js';
import { initialLabels, type Case } from '../cases/case.js';
import type { Interaction } from '../editing/contract.js';
import { caseAssessor, type CaseSituation } from '../measures/assess-case.js';
import type { CaseMasks } from '../runs/encoding.js';
import type { Run } from '../runs/open.js';
import { labelMasksOf, stepBefore, type Action, type TrialRecord } from '../runs/trial-record.js';
import type { Attempt } from '../user/user.js';
import { targetOf, type Target } from './target.js';

/** Every action's mask and errors are held in memory. */
const MAX_ACTIONS = 5000;

export interface Observation {
  readonly action: Action;
  /** What the user saw, after any undo. */
  readonly situation: CaseSituation;
  /** Null for an action that is near no error. */
  readonly target: Target | null;
  /** What the trial's earlier actions were aimed at. */
  readonly earlier: readonly Attempt[];
  /** The step before lowered the Jaccard index. */
  readonly followsHarm: boolean;
  readonly previous?: Interaction;
  readonly seconds: number;
}

export type Aimed = Observation & { readonly target: Target };

export const aimedOnes = (observations: readonly Observation[]): Aimed[] =>
  observations.filter((each): each is Aimed => each.target !== null);

export interface Recording {
  readonly trial: TrialRecord;
  readonly isPerson: boolean;
  readonly observations: readonly Observation[];
}

export function observationsOf(trial: TrialRecord, masks: CaseMasks & Pick<Case, 'grid'>): Observation[] {
  const assess = caseAssessor(masks);
  const states = labelMasksOf(trial, initialLabels(masks));
  const jaccardAt = (step: number): number => trial.steps[step].measures.jaccard ?? 0;
  let earlier: readonly Attempt[] = [];
  return trial.steps.flatMap(({ step, action, effort: { seconds } }) => {
    if (!action) return [];
    const situation = assess(states[stepBefore(trial, step)]);
    const target = targetOf(action, situation);
    const followsHarm = step > 1 && jaccardAt(step - 1) < jaccardAt(stepBefore(trial, step - 1));
    const previous = trial.steps[step - 1].action?.interaction;
    const observation = { action, situation, target, earlier, followsHarm, previous, seconds };
    if (target)
      earlier = [...earlier, { error: target.error, errors: situation.errors, view: action.interaction.view }];
    return observation;
  });
}

function masksOf(run: Run, name: string): CaseMasks & Pick<Case, 'grid'> {
  const masks = run.masksOf(name);
  if (masks) return { ...masks, grid: run.caseNamed(name).grid };
  const remedy = 'Name the folder that `segsim try` or `segsim run` wrote.';
  throw new InputError({ file: run.folder, problem: 'it holds no masks, as a baseline does not', remedy });
}

/** The trials that have an action; with `users`, only theirs. */
export function recordingsOf(runs: readonly Run[], users?: readonly string[]): Recording[] {
  const present = [...new Set(runs.flatMap(({ manifest }) => manifest.users.map(({ name }) => name)))];
  const stray = users?.find((name) => !present.includes(name));
  if (stray !== undefined)
    throw new InputError({ problem: `no run has a user "${stray}"`, remedy: suggest(stray, present) });

  const chosen: { run: Run; trial: TrialRecord }[] = [];
  let actions = 0;
  for (const run of runs) {
    for (const trial of run.trials()) {
      if (trial.steps.length === 1 || (users && !users.includes(trial.user))) continue;
      chosen.push({ run, trial });
      actions += trial.steps.length - 1;
      if (actions <= MAX_ACTIONS) continue;
      const remedy = 'Name fewer runs, or choose a user with --user. A few hundred actions are enough.';
      throw new InputError({ file: run.folder, problem: `the runs have more than ${MAX_ACTIONS} actions`, remedy });
    }
  }
  return chosen.map(({ run, trial }) => ({
    trial,
    isPerson: run.manifest.users.some(({ name, person }) => name === trial.user && person !== undefined),
    observations: observationsOf(trial, masksOf(run, trial.case)),
  }));
}
