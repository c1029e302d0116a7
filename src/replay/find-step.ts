// From what the user typed to one step of one trial, and to the case that it belongs to.
import { existsSync } from 'node:fs';
import { InputError, suggest, type Warn } from '../base/input-error.js';
import type { Case } from '../cases/case.js';
import { pathsOf, type CaseSource } from '../cases/source.js';
import type { CaseRecord } from '../runs/manifest.js';
import type { Run } from '../runs/open.js';
import type { TrialRecord } from '../runs/trial-record.js';
import { reloadCase } from '../runs/reload.js';
import { planCases } from '../suites/plan.js';

/** Each of these but the step may be left out where the run has only one. */
export interface StepChoice {
  readonly case?: string;
  readonly user?: string;
  readonly seed?: number;
  readonly trialEditor?: string;
  readonly step: number;
}

function choose(run: Run, what: string, flag: string, wanted: string | undefined, names: readonly string[]): string {
  if (wanted === undefined ? names.length === 1 : names.includes(wanted)) return wanted ?? names[0];
  const problem = wanted === undefined ? `the run has several ${what}s` : `the run has no ${what} "${wanted}"`;
  const remedy = wanted === undefined ? `Give ${flag} one of: ${names.join(', ')}.` : suggest(wanted, names);
  throw new InputError({ file: run.folder, problem, remedy });
}

export function chooseTrial(run: Run, choice: Omit<StepChoice, 'step'>, editorFlag = '--trial-editor'): TrialRecord {
  const { manifest, folder } = run;
  const [cases, editors, users] = [manifest.cases, manifest.editors, manifest.users].map((list) =>
    list.map(({ name }) => name),
  );
  const trial = run.trial({
    case: choose(run, 'case', '--case', choice.case, cases),
    editor: choose(run, 'editor', editorFlag, choice.trialEditor, editors),
    user: choose(run, 'user', '--user', choice.user, users),
    seed: Number(choose(run, 'seed', '--seed', choice.seed?.toString(), manifest.seeds.map(String))),
  });
  if (!trial) {
    throw new InputError({
      file: folder,
      problem: 'the run has not finished this trial',
      remedy: 'Go on with `segsim run --resume`.',
    });
  }
  return trial;
}

/** The trial that has the chosen step. The step that its editor did not survive counts too. */
export function findTrial(run: Run, choice: StepChoice): TrialRecord {
  const [trial, { folder }] = [chooseTrial(run, choice), run];
  const last = trial.steps.length - (trial.failure ? 0 : 1);
  const first = run.caseNamed(trial.case).start ? 0 : 1;
  if (Number.isInteger(choice.step) && choice.step >= first && choice.step <= last) return trial;
  const remedy = last >= first ? `Give --step from ${first} to ${last}.` : 'It has no step to repeat.';
  throw new InputError({
    file: folder,
    problem: `the trial has no step ${choice.step} (it ended with ${trial.stop})`,
    remedy,
  });
}

/** The recorded source with the paths that a suite now gives it. */
async function movedSource({ name, source }: CaseRecord, suite: string, warn: Warn): Promise<CaseSource> {
  if ('generate' in source) return source;
  const sources = await planCases({ suite, warn });
  const found = sources.find((each) => each.name === name);
  if (found && 'reference' in found) {
    return {
      ...source,
      reference: found.reference,
      image: found.image,
      channels: found.channels,
      initial: found.initial,
    };
  }
  const remedy = 'Give the suite that the run was made from.';
  throw new InputError({ file: suite, problem: `the suite has no files for the case "${name}"`, remedy });
}

/** A run's case: from the folder where that holds all that is needed, or else from its files. */
export async function findCase(
  run: Run,
  name: string,
  { suite, withImage, warn }: { suite?: string; withImage: boolean; warn: Warn },
): Promise<Case> {
  const record = run.caseNamed(name);
  const masks = withImage && record.hashes.image !== null ? null : run.masksOf(name);
  if (masks)
    return {
      name,
      grid: record.grid,
      fileGrid: record.fileGrid,
      image: null,
      start: record.start,
      labelName: record.labelName,
      ...masks,
    };
  const source = suite === undefined ? record.source : await movedSource(record, suite, warn);
  const lost = pathsOf(source).find((file) => !existsSync(file));
  if (lost === undefined) return reloadCase(record, warn, source);
  const remedy = 'Give --suite, with a suite that says where it is now.';
  throw new InputError({ file: lost, problem: `this input of the case "${name}" is no longer there`, remedy });
}
