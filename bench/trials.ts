// Cases from a folder, and trials on them in this process.
import { existsSync, readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Case } from '../src/cases/case.js';
import { loadCase } from '../src/cases/load.js';
import type { Editor } from '../src/editing/contract.js';
import { inProcessHost } from '../src/editing/in-process-host.js';
import type { TrialRecord } from '../src/runs/trial-record.js';
import { simulateTrial } from '../src/simulation/trial.js';
import { createUser, type UserSpec } from '../src/user/named.js';

/** One case for each subfolder with a reference.nii.gz, an initial.nii.gz and perhaps an image.nii.gz. */
export async function* casesIn(folder: string): AsyncGenerator<Case> {
  for (const name of readdirSync(folder).sort()) {
    const [reference, initial, image] = ['reference', 'initial', 'image'].map((role) =>
      resolve(folder, name, `${role}.nii.gz`),
    );
    if (!existsSync(reference)) continue;
    yield loadCase({ name, reference, initial, image: existsSync(image) ? image : undefined }, { warn: console.warn });
  }
}

export async function allCasesIn(folder: string): Promise<Case[]> {
  const cases = [];
  for await (const theCase of casesIn(folder)) cases.push(theCase);
  return cases;
}

export async function trialOf(
  theCase: Case,
  editor: Editor,
  user: UserSpec,
  steps: number,
  seed: number,
): Promise<TrialRecord> {
  const key = { case: theCase.name, editor: editor.name, user: user.name, seed };
  return simulateTrial({ key, theCase, user: await createUser(user), host: inProcessHost(editor), steps });
}
