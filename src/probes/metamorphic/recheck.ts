// Is a stored violation still there? A mended editor may answer the unchanged edit differently too, so it is asked both.
import { existsSync } from 'node:fs';
import { InputError, type Warn } from '../../base/input-error.js';
import { initialLabels } from '../../cases/case.js';
import { isFailure } from '../../editing/host.js';
import { findCase } from '../../replay/find-step.js';
import { openRun } from '../../runs/open.js';
import { labelMasksOf, type TrialRecord } from '../../runs/trial-record.js';
import { actionAt, type HostedEditor } from '../../simulation/repeat.js';
import { maskOfLabel, ONLY_LABEL, sameLabelMasks } from '../../volume/label-masks.js';
import type { Expectation } from './disagreement.js';
import { expectationsOf, faultIn } from './follow-up.js';
import { ask, questionOn, type Question } from './question.js';
import {
  affineWarp,
  maskOfRuns,
  readViolation,
  sourceFolder,
  violationFile,
  type StoredViolation,
} from './violation-file.js';

export interface Recheck {
  /** Null where that cannot be told. */
  readonly present: boolean | null;
  /** A sentence for people. */
  readonly summary: string;
}

async function storedEdit(folder: string, warn: Warn): Promise<{ trial: TrialRecord; question: Question }> {
  const run = openRun(folder);
  const [trial] = run.trials();
  const action = trial && actionAt(trial, 1);
  if (!action)
    throw new InputError({ file: folder, problem: 'it holds no edit', remedy: 'Run "segsim metamorph" again.' });
  const theCase = await findCase(run, trial.case, { withImage: true, warn });
  const edit = { masks: initialLabels(theCase), label: action.label ?? ONLY_LABEL, interaction: action.interaction };
  return { trial, question: questionOn(theCase, edit) };
}

function storedExpectations(
  { expectations }: StoredViolation,
  { masks, grid: { size } }: Question,
): Map<number, Expectation> {
  return new Map(
    expectations.map(({ label, expected, blended }) => [
      label,
      {
        before: maskOfLabel(masks, label),
        expected: maskOfRuns(expected, size),
        blended: () => maskOfRuns(blended, size),
        sourceOf: (voxel) => voxel,
      },
    ]),
  );
}

const untold = (cause: string): Recheck => ({
  present: null,
  summary: `Whether the violation is still there cannot be told: ${cause}.`,
});

/** Null for a folder that holds no violation. */
export async function recheckViolation(folder: string, editor: HostedEditor, warn: Warn): Promise<Recheck | null> {
  if (!existsSync(violationFile(folder))) return null;
  const stored = readViolation(folder);
  const [{ trial, question }, changed] = [await storedEdit(sourceFolder(folder), warn), await storedEdit(folder, warn)];
  const asking = { ...editor, key: trial };
  const answer = await ask(asking, question);
  if (isFailure(answer)) return untold(`on the unchanged input, ${answer.message}`);
  if (!stored.affine && !sameLabelMasks(answer.masks, labelMasksOf(trial, question.masks)[1])) {
    return untold('the editor now gives another answer to the unchanged input too. Run "segsim metamorph" again');
  }
  const [source, { grid }] = [{ question, result: answer.masks }, changed.question];
  const warp = stored.affine && affineWarp(stored.affine, grid);
  const expectations = warp ? expectationsOf(source, warp) : storedExpectations(stored, changed.question);
  const { exact, cuts, change } = stored;
  const followUp = {
    ...changed.question,
    ignored: maskOfRuns(stored.ignored, grid.size),
    expectations,
    warp,
    exact,
    cuts,
  };
  const fault = faultIn(await ask(asking, followUp), followUp, source, stored);
  if (fault) return { present: true, summary: `The violation is still there (${change}): ${fault.summary}.` };
  if (sameLabelMasks(answer.masks, question.masks))
    return untold('the editor now changes nothing on the unchanged input');
  return { present: false, summary: `The violation is gone (${change}): the two answers now agree.` };
}
