import { existsSync, realpathSync } from 'node:fs';
import { InputError, type Warn } from '../base/input-error.js';
import { initialLabels } from '../cases/case.js';
import { pathsOf } from '../cases/source.js';
import { labelledVoxels, writeLabelFile } from '../replay/label-file.js';
import { chooseTrial, findCase } from '../replay/find-step.js';
import { placeOf } from '../gate/verdict.js';
import { openRun, type Run } from '../runs/open.js';
import { labelMasksOf } from '../runs/trial-record.js';
import { exportOptions, type ExportOptions, type ExportResult } from '../schemas/export.js';
import { planCases } from '../suites/plan.js';

/** The inputs are where the run found them or, if they have moved, where the suite says. */
async function requireNoInput(file: string, { manifest }: Run, suite: string | undefined, warn: Warn): Promise<void> {
  if (!existsSync(file)) return;
  const moved = suite === undefined ? [] : await planCases({ suite, warn });
  const inputs = [...manifest.cases.map(({ source }) => source), ...moved].flatMap(pathsOf);
  if (inputs.some((input) => existsSync(input) && realpathSync(input) === realpathSync(file))) {
    throw new InputError({ file, problem: 'this file is an input of the run', remedy: 'Give --out another name.' });
  }
}

/** Writes the mask after a step, by default the last, on the grid of the case's image file or else its reference file. */
export async function exportMask(given: ExportOptions): Promise<ExportResult> {
  const options = exportOptions.read(given);
  const { out, suite, warn = console.warn } = options;
  const run = openRun(options.run);
  const trial = chooseTrial(run, { ...options, trialEditor: options.trial_editor }, '--editor');
  const last = trial.steps.length - 1;
  const { step = last } = options;
  if (!Number.isInteger(step) || step < 0 || step > last) {
    const problem = `the trial has no mask for step ${step} (it ended with ${trial.stop})`;
    throw new InputError({ file: run.folder, problem, remedy: `Give --step from 0 to ${last}.` });
  }
  await requireNoInput(out, run, suite, warn);
  const theCase = await findCase(run, trial.case, { suite, warn, withImage: false });
  const masks = labelMasksOf(trial, initialLabels(theCase))[step];
  const voxels = writeLabelFile(out, masks, theCase.grid, theCase.fileGrid);
  const lost = labelledVoxels(masks) - voxels;
  if (lost > 0) warn(`${out}: ${lost} voxels of the mask lie outside the file's grid, and are left out.`);
  return { ...placeOf(trial, step), file: out, voxels };
}
