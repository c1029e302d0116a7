// What the gate can do once it can run the old version too: put a new trial's inputs to it, and add seeds.
import { join } from 'node:path';
import { range } from '../base/collections.js';
import { InputError } from '../base/input-error.js';
import { largest } from '../base/summary-statistics.js';
import type { Hosts } from '../editing/hosts.js';
import { execute } from '../execution/execute.js';
import type { Run } from '../runs/open.js';
import type { Margins } from '../suites/gate-keys.js';
import { planEditors, type PlannedEditor } from '../suites/plan-editors.js';
import type { Plan } from '../suites/plan.js';
import { editorFactsOf } from './baseline-format.js';
import type { TrialPair } from './checks/pair.js';
import { answersTo, keyOf, lockstepPairs, type LiveRun } from './lockstep-run.js';
import { stepShifts, type ScoredTrial } from './scores.js';

/** On this many of the trials that tell the versions apart, the old one has to give the baseline's masks. */
const TRIALS_TO_VERIFY = 3;

/** The old version, with the name and the options that the baseline records. */
export async function planBaseEditor(spec: string, baseline: Run, plan: Plan, hosts: Hosts): Promise<PlannedEditor> {
  const { editors } = baseline.manifest;
  if (editors.length > 1 || plan.editors.length > 1) {
    const problem = '--base-editor names the old version of one editor, and there are several';
    throw new InputError({ problem, remedy: 'Give each editor a baseline of its own.' });
  }
  const [{ name, options }] = editors;
  const refuse = (cause: string): never => {
    throw new InputError({ problem: `the base editor does not start: ${cause}`, remedy: 'Check --base-editor.' });
  };
  const [planned] = await planEditors([{ spec, name, options }], '.', {}, (launch) => hosts.greet(launch, refuse));
  return planned;
}

/** Refuses a base editor that is not the baseline's. The new version in its place would excuse every fault. */
export async function requireOldVersion(
  live: LiveRun,
  baseline: Run,
  editor: PlannedEditor,
  pairs: readonly TrialPair[],
): Promise<void> {
  if (editorFactsOf(baseline).noises.has(editor.name)) return;
  const telling = pairs
    .filter(({ lockstep }) => lockstep?.changedSteps || lockstep?.failure)
    .slice(0, TRIALS_TO_VERIFY);
  const questions = telling.map(({ base }) => ({ run: baseline, key: keyOf(base), editor }));
  const answers = await answersTo(questions, live);
  const other = answers.find(
    ({ changedSteps, steps }, i) => changedSteps > 0 || steps.length < telling[i].base.steps.length,
  );
  if (!other) return;
  throw new InputError({
    problem: `the base editor ${editor.spec} is not the version that made the baseline: on case "${other.case}" it gives other masks`,
    remedy: 'Give that version, or renew the baseline with this one.',
  });
}

const hasMishap = (trial: ScoredTrial, { spike_mm }: Margins): boolean =>
  trial.failure !== null ||
  trial.steps.slice(1).some(({ measures }) => measures.hausdorff === null) ||
  stepShifts(trial, 'hausdorff').some(({ worseBy }) => worseBy > spike_mm) ||
  trial.steps[0].labels !== undefined;

/** The pairs with the old version's answers to the new trials that went their own way and met with a mishap. */
export async function withMirrors(
  live: LiveRun,
  editor: PlannedEditor,
  pairs: readonly TrialPair[],
  margins: Margins,
): Promise<TrialPair[]> {
  const asked = pairs.filter(({ next, partedAt }) => partedAt !== null && hasMishap(next, margins));
  const questions = asked.map(({ next }) => ({ run: live.run, key: keyOf(next), editor, withFailedStep: true }));
  const mirrors = new Map((await answersTo(questions, live)).map((answer, index) => [asked[index], answer]));
  return pairs.map((pair) => ({ ...pair, mirror: mirrors.get(pair) }));
}

/** The seeds of each further look. Each look doubles their number, up to the budget. */
export function seedsToAdd(seeds: readonly number[], budget: number): number[][] {
  const looks: number[][] = [];
  for (let count = seeds.length; count < budget; count *= 2) {
    const first = largest(seeds) + 1 + count - seeds.length;
    looks.push(range(Math.min(count, budget - count)).map((index) => first + index));
  }
  return looks;
}

export interface AddedSeeds {
  readonly seeds: readonly number[];
  readonly base: Run;
  readonly next: Run;
  readonly pairs: readonly TrialPair[];
}

/** Runs both versions with further seeds, into folders within the run's. */
export async function runSeeds(
  live: LiveRun,
  old: PlannedEditor,
  seeds: readonly number[],
  margins: Margins,
): Promise<AddedSeeds> {
  const { prepared, hosts, pool } = live;
  function runOf(editor: PlannedEditor, role: string): Promise<Run> {
    const { name, spec, version, options } = editor;
    const [plan, manifest] = [
      { ...prepared.plan, seeds, editors: [editor] },
      { ...prepared.manifest, seeds, editors: [{ name, spec, version, options }] },
    ];
    return execute({ ...prepared, plan, manifest }, hosts, join(live.run.folder, `seeds-from-${seeds[0]}`, role), pool);
  }
  const [base, next] = [await runOf(old, 'base'), await runOf(prepared.plan.editors[0], 'new')];
  const added = { ...live, run: next };
  return { seeds, base, next, pairs: await withMirrors(added, old, await lockstepPairs(added, base), margins) };
}

/** The added pairs that are no copies of earlier ones. A seed changes nothing unless the user or the editor draws on it. */
export function newAmong(added: readonly TrialPair[], earlier: readonly TrialPair[]): TrialPair[] {
  const courseOf = ({ base, next }: TrialPair): string =>
    JSON.stringify([
      next.case,
      next.user,
      [base, next].map(({ steps }) => steps.map(({ measures }) => measures.jaccard)),
    ]);
  const known = new Set(earlier.map(courseOf));
  const cases = new Set(earlier.map(({ next }) => next.case));
  return added.filter((pair) => cases.has(pair.next.case) && !known.has(courseOf(pair)));
}
