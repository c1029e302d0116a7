import { existsSync } from 'node:fs';
import { dirname, parse, resolve } from 'node:path';
import { stringify } from 'yaml';
import { fitPage } from '../../reports/fit-page.js';
import { makeFolder, readText, writeWhole } from '../base/files.js';
import { InputError } from '../base/input-error.js';
import { counted } from '../base/text-table.js';
import { comparisonOf } from '../fit/comparison.js';
import { estimatesOf, settingsOf } from '../fit/estimates.js';
import { aimedOnes, recordingsOf, type Recording } from '../fit/recordings.js';
import type { Fit } from '../fit/result-schema.js';
import { Run } from '../runs/open.js';
import { fitOptions, type FitOptions, type FitResult } from '../schemas/fit.js';
import { USER_FILE_ENDING } from '../user/entries.js';
import { USER_NAMES } from '../user/named.js';
import { USER_FORMAT } from '../user/schema.js';

/** With fewer, a fit follows the recordings' chance more than their user. */
const ENOUGH = { actions: 60, cases: 3 };
const HEADING = '# Written by segsim fit.';

/** Refuses a name that would not be read as a user, or under which something else is stored. */
function filesOf(out: string): { file: string; page: string } {
  if (!USER_FILE_ENDING.test(out)) {
    throw new InputError({ file: out, problem: "a user's file has to end in .yaml", remedy: 'Write --out user.yaml.' });
  }
  const [file, page] = [resolve(out), resolve(out.replace(USER_FILE_ENDING, '.html'))];
  const isOurs = existsSync(file) && readText(file, 16).startsWith(HEADING);
  const taken = [file, page].find((path) => existsSync(path) && !isOurs);
  if (taken === undefined) return { file, page };
  throw new InputError({
    file: taken,
    problem: 'it exists, and is no earlier fit',
    remedy: 'Give --out another name.',
  });
}

function factsOf(recordings: readonly Recording[]): Fit['recordings'] {
  const all = recordings.flatMap(({ observations }) => observations);
  return {
    users: [...new Set(recordings.map(({ trial }) => trial.user))],
    by_people: recordings.every(({ isPerson }) => isPerson),
    cases: new Set(recordings.map(({ trial }) => trial.case)).size,
    trials: recordings.length,
    actions: all.length,
    stray_actions: all.length - aimedOnes(all).length,
  };
}

function whyTooFew({ actions, stray_actions, cases }: Fit['recordings']): string | null {
  const aimed = actions - stray_actions;
  if (aimed >= ENOUGH.actions && cases >= ENOUGH.cases) return null;
  const [have, need] = [`${counted(aimed, 'action')} on errors in ${counted(cases, 'case')}`, ENOUGH];
  return `The recordings are too few to trust the fit: they have ${have}. Record at least ${need.actions} in ${need.cases}.`;
}

/** Fits a composed user to the trials of some runs, such as the sittings of `segsim try`. */
export async function fit(folders: string | readonly string[], given?: FitOptions): Promise<FitResult> {
  const { out, name: wanted, users, warn = console.warn } = fitOptions.read(given);
  const files = out === undefined ? null : filesOf(out);
  const paths = [...new Map([folders].flat().map((folder) => [resolve(folder), folder])).values()];
  const recordings = recordingsOf(
    paths.map((folder) => new Run(folder)),
    users,
  );
  if (recordings.length === 0) {
    const remedy = 'Record some with `segsim try`.';
    throw new InputError({
      file: paths.join(', ') || undefined,
      problem: 'there are no actions to fit a user to',
      remedy,
    });
  }

  const [facts, estimates] = [factsOf(recordings), estimatesOf(recordings)];
  const stem = out === undefined ? 'fitted' : parse(out).name;
  const name = wanted ?? (USER_NAMES.some((named) => named === stem) ? `fitted-${stem}` : stem);
  const result: Fit = {
    user: { version: USER_FORMAT, name, ...settingsOf(estimates) },
    file: files?.file ?? null,
    page: files?.page ?? null,
    recordings: facts,
    too_few: whyTooFew(facts),
    estimates,
    comparison: await comparisonOf(recordings),
  };
  if (result.too_few) warn(result.too_few);
  if (facts.users.length > 1 && !facts.by_people) {
    warn(`The recordings of ${facts.users.join(', ')} are pooled into one user. Choose among them with --user.`);
  }
  if (files) {
    makeFolder(dirname(files.file));
    writeWhole(
      files.file,
      `${HEADING} Give this file to --user, or list it under a suite's users.\n${stringify(result.user)}`,
    );
    writeWhole(files.page, fitPage(result));
  }
  return result;
}
