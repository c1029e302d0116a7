// What `test` does with a finished run: judge it alone, or judge it by a baseline.
import { counted } from '../base/text-table.js';
import type { Run } from '../runs/open.js';
import type { Margins } from '../suites/gate-keys.js';
import type { PlannedEditor } from '../suites/plan-editors.js';
import { newAmong, requireOldVersion, runSeeds, seedsToAdd, withMirrors, type AddedSeeds } from './base-editor.js';
import { failuresIn, untestedIn } from './checks/failure.js';
import type { TrialPair } from './checks/pair.js';
import { judgeRuns } from './compare-runs.js';
import { editorNamed, lockstepPairs, type LiveRun } from './lockstep-run.js';
import type { ShownAnswer } from './lockstep-trial.js';
import { pairEditors } from './pairing.js';
import { editorFlags, withReplay, type ReplaySource } from './replay-command.js';
import { requirementFindings } from './requirements.js';
import { scoresOf, type ScoredTrial } from './scores.js';
import { isOnBaseInputs, placeOf, verdictOf, withObservations } from './verdict.js';
import type { Check, Finding, Observation, Place, Verdict } from './verdict.js';

export const scoredTrials = ({ run }: LiveRun): ScoredTrial[] => Array.from(run.trials(), scoresOf);

const inRun = (live: LiveRun, { example }: Finding, { folder } = live.run): ReplaySource => ({
  run: folder,
  flags: editorFlags(editorNamed(live, example?.editor)),
});

function inBaseline(live: LiveRun, { example }: Finding, { folder, manifest }: Run, suite?: string): ReplaySource {
  const editor = editorNamed(live, example?.editor);
  const name = pairEditors(manifest, live.run.manifest).get(editor.name);
  const recorded = manifest.editors.find((each) => each.name === name)?.options;
  const inputs = suite === undefined ? [] : ['--suite', suite];
  return { run: folder, editor: name, flags: [...inputs, ...editorFlags(editor, recorded)] };
}

/** The verdict of some observations and of the suite's requirements. */
export function withRequirements(live: LiveRun, trials: readonly ScoredTrial[], seen: readonly Observation[]): Verdict {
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
  return withRequirements(live, trials, [...failuresIn(trials), ...untestedIn(trials)]);
}

export interface BaselineTerms {
  readonly baseline: Run;
  readonly margins: Margins;
  /** For the commands that repeat a step of the baseline, which need to find its inputs. */
  readonly suite?: string;
  readonly baseEditor?: PlannedEditor;
  readonly accept?: readonly string[];
  /** Whether a verdict, before any acceptance is applied to it, leaves a doubt that more seeds could settle. */
  readonly isOpen?: (verdict: Verdict) => boolean;
}

export interface JudgedByBaseline {
  readonly verdict: Verdict;
  /** The new editor's masks at the steps of the lockstep findings. */
  readonly answers: readonly (Place & ShownAnswer)[];
}

function answersShownBy({ findings }: Verdict, pairs: readonly TrialPair[]): JudgedByBaseline['answers'] {
  const shown = new Set(findings.filter(isOnBaseInputs).map(({ example }) => JSON.stringify(example)));
  return pairs.flatMap(({ next, lockstep }) =>
    (lockstep?.worst ?? [])
      .filter(({ step }) => shown.has(JSON.stringify(placeOf(next, step))))
      .map((answer) => ({ ...placeOf(next, answer.step), ...answer })),
  );
}

export async function judgeByBaseline(live: LiveRun, terms: BaselineTerms): Promise<JudgedByBaseline> {
  const { baseline, margins, suite, baseEditor, isOpen } = terms;
  const { require: rules, seeds } = live.prepared.plan;
  const others = rules.length > 0 ? { requirement: requirementFindings(scoredTrials(live), rules) } : {};
  let pairs = await lockstepPairs(live, baseline);
  if (baseEditor) {
    await requireOldVersion(live, baseline, baseEditor, pairs);
    pairs = await withMirrors(live, baseEditor, pairs, margins);
  }
  const runs = { base: baseline, next: live.run, margins, others, accept: terms.accept };
  let verdict = judgeRuns({ ...runs, pairs });

  const [looks, added] = [seedsToAdd(seeds, margins.max_seeds), [] as AddedSeeds[]];
  for (const more of looks) {
    if (!baseEditor || !isOpen?.(verdict)) break;
    const look = await runSeeds(live, baseEditor, more, margins);
    const fresh = newAmong(look.pairs, pairs);
    if (fresh.length === 0) {
      const advice = 'Neither the user nor the editor draws on the seed. Add cases, or a user such as unsteady.';
      verdict = withObservations(verdict, [`More seeds gave the same trials. ${advice}`]);
      break;
    }
    added.push(look);
    pairs = [...pairs, ...fresh];
    const count = counted(added.flatMap((each) => each.seeds).length, 'more seed');
    const note = `There was no verdict at first, so both versions ran with ${count}, of at most ${margins.max_seeds} in all.`;
    verdict = withObservations(judgeRuns({ ...runs, pairs, laterLooks: looks.length }), [note]);
  }

  function sourceOf(finding: Finding): ReplaySource {
    const look = added.find((each) => each.seeds.some((seed) => seed === finding.example?.seed));
    return isOnBaseInputs(finding)
      ? inBaseline(live, finding, look?.base ?? baseline, suite)
      : inRun(live, finding, look?.next);
  }
  return { verdict: withReplay(verdict, sourceOf), answers: answersShownBy(verdict, pairs) };
}
