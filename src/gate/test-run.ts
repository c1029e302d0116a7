// The three things that `test` does with a finished run: judge it alone, judge it by a baseline, or make it the baseline.
import { counted } from '../base/text-table.js';
import type { Run } from '../runs/open.js';
import type { Margins } from '../suites/gate-keys.js';
import type { PlannedEditor } from '../suites/plan-editors.js';
import { noisesOf, writeBaseline } from './baseline.js';
import { failuresIn } from './checks/failure.js';
import { judgeRuns } from './compare-runs.js';
import { lockstepPairs, measureNoise, type LiveRun } from './lockstep-run.js';
import { noiseText } from './noise.js';
import { pairEditors } from './pairing.js';
import type { LockstepTrial } from './lockstep-trial.js';
import { editorFlags, withReplay, type ReplaySource } from './replay-command.js';
import { requirementFindings } from './requirements.js';
import { scoresOf, type ScoredTrial } from './scores.js';
import { placeOf, verdictOf, type Check, type Finding, type Observation, type Place, type Verdict } from './verdict.js';

const scoredTrials = ({ run }: LiveRun): ScoredTrial[] => Array.from(run.trials(), scoresOf);

const editorOf = ({ prepared }: LiveRun, { example }: Finding): PlannedEditor =>
  prepared.plan.editors.filter(({ name }) => name === example?.editor)[0];

const inRun = (live: LiveRun, finding: Finding): ReplaySource => ({
  run: live.run.folder,
  flags: editorFlags(editorOf(live, finding)),
});

function inBaseline(live: LiveRun, finding: Finding, { folder, manifest }: Run, suite?: string): ReplaySource {
  const editor = editorOf(live, finding);
  const name = pairEditors(manifest, live.run.manifest).get(editor.name);
  const recorded = manifest.editors.find((each) => each.name === name)?.options;
  const inputs = suite === undefined ? [] : ['--suite', suite];
  return { run: folder, editor: name, flags: [...inputs, ...editorFlags(editor, recorded)] };
}

function withRequirements(live: LiveRun, trials: readonly ScoredTrial[], seen: readonly Observation[]): Verdict {
  const { require: rules, cases } = live.prepared.plan;
  const checks: Check[] = rules.length > 0 ? ['failure', 'requirement'] : ['failure'];
  const verdict = verdictOf([...seen, ...requirementFindings(trials, rules)], {
    checks,
    cases: cases.map(({ name }) => name),
  });
  return withReplay(verdict, (finding) => inRun(live, finding));
}

/** Without a baseline, every failure of an editor counts. */
export function judgeAlone(live: LiveRun): Verdict {
  const trials = scoredTrials(live);
  return withRequirements(live, trials, failuresIn(trials));
}

/** A baseline may hold known failures, but one of nothing else would let every later version pass. */
export async function renewBaseline(live: LiveRun, folder: string): Promise<Verdict> {
  const trials = scoredTrials(live);
  const failures = failuresIn(trials);
  const working = new Set(trials.filter(({ failure }) => !failure).map(({ editor }) => editor));
  if (working.size < live.run.manifest.editors.length) {
    return withRequirements(live, trials, [
      ...failures,
      'The baseline was not written: an editor failed in all of its trials.',
    ]);
  }
  const noises = await measureNoise(live);
  writeBaseline(folder, live.run, noises);
  const verdict = withRequirements(live, trials, [
    ...[...noises].map(([editor, noise]) => noiseText(editor, noise)),
    ...failures.map(
      (each) => `It records that ${each.editor} fails on ${each.case}, which later runs may too: ${each.message}`,
    ),
  ]);
  const written = `The baseline in ${folder} now holds this run's ${counted(trials.length, 'trial')}`;
  const advice =
    verdict.verdict === 'pass'
      ? '. Commit the folder.'
      : ', although they miss a requirement. Commit the folder only if that is meant.';
  return { ...verdict, notes: [written + advice, ...verdict.notes] };
}

export interface JudgedByBaseline {
  readonly verdict: Verdict;
  /** The new editor's masks at the steps of the lockstep findings. */
  readonly answers: readonly (Place & LockstepTrial['worst'][number])[];
}

/** `suite` is for the commands that repeat a step of the baseline, which need to find its inputs. */
export async function judgeByBaseline(
  live: LiveRun,
  baseline: Run,
  margins: Margins,
  suite?: string,
): Promise<JudgedByBaseline> {
  const rules = live.prepared.plan.require;
  const pairs = await lockstepPairs(live, baseline);
  const others = rules.length > 0 ? { requirement: requirementFindings(scoredTrials(live), rules) } : {};
  const judged = judgeRuns({
    base: baseline,
    next: live.run,
    pairs,
    margins,
    noises: noisesOf(baseline),
    others,
  });
  const shown = new Set(
    judged.findings.filter(({ check }) => check === 'lockstep').map(({ example }) => JSON.stringify(example)),
  );
  return {
    verdict: withReplay(judged, (each) =>
      each.check === 'lockstep' ? inBaseline(live, each, baseline, suite) : inRun(live, each),
    ),
    answers: pairs.flatMap(({ next, lockstep }) =>
      (lockstep?.worst ?? [])
        .filter(({ step }) => shown.has(JSON.stringify(placeOf(next, step))))
        .map((answer) => ({ ...placeOf(next, answer.step), ...answer })),
    ),
  };
}
