// Every planted change on every case, once, in lockstep and running free. Results are cached, so suites cost nothing.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeWhole } from '../../src/base/files.js';
import type { Case } from '../../src/cases/case.js';
import type { Editor } from '../../src/editing/contract.js';
import { inProcessHost } from '../../src/editing/in-process-host.js';
import type { TrialPair } from '../../src/gate/checks/pair.js';
import { lockstepTrial } from '../../src/gate/lockstep-trial.js';
import { pairOf } from '../../src/gate/pair-trials.js';
import { decodeTrial, encodeTrial } from '../../src/runs/encoding.js';
import { masksOf, type TrialRecord } from '../../src/runs/trial-record.js';
import { simulateTrial } from '../../src/simulation/trial.js';
import { createUser, resolveUser } from '../../src/user/named.js';
import { toDense } from '../../src/volume/dense.js';
import type { Wrapper } from './tamper.js';

export const STEPS = 20;

async function cached(file: string, make: () => Promise<string | Uint8Array>): Promise<Buffer> {
  if (!existsSync(file)) writeWhole(file, await make());
  return readFileSync(file);
}

async function simulate(editor: Editor, theCase: Case, user: string): Promise<TrialRecord> {
  const key = { case: theCase.name, editor: editor.name, user, seed: 0 };
  return simulateTrial({
    key,
    theCase,
    user: await createUser(resolveUser(user)),
    host: inProcessHost(editor),
    steps: STEPS,
  });
}

function recordedAnswers(editor: Editor, { initial }: Case, base: TrialRecord): Editor {
  const masks = masksOf(base, initial);
  return { ...editor, open: () => ({ edit: (_mask, _interaction, { step }) => toDense(masks[step]) }) };
}

async function simulatePair(editor: Editor, change: Wrapper, theCase: Case, base: TrialRecord): Promise<TrialPair> {
  const inner = change.keepsInputs ? recordedAnswers(editor, theCase, base) : editor;
  const lockstep = await lockstepTrial({ host: inProcessHost(change(inner)), options: {} }, theCase, base);
  // An editor that gives every recorded answer leads the user along the recorded path.
  const next =
    lockstep.changedSteps === 0 && !lockstep.failure ? base : await simulate(change(editor), theCase, base.user);
  return { ...pairOf(base, next, { grid: theCase.grid }, theCase), lockstep: { ...lockstep, worst: [] } };
}

/** For each change, a pair of trials per user. */
export async function pairsOfCase(
  editor: Editor,
  changes: Readonly<Record<string, Wrapper>>,
  theCase: Case,
  users: readonly string[],
  cache: string,
): Promise<Record<string, TrialPair[]>> {
  const pairs = Object.fromEntries(Object.keys(changes).map((name) => [name, [] as TrialPair[]]));
  for (const user of users) {
    const folder = join(cache, editor.name, theCase.name, user);
    const stored = await cached(join(folder, 'base.json.gz'), async () =>
      encodeTrial(await simulate(editor, theCase, user)),
    );
    const base = decodeTrial(stored, theCase.grid);
    for (const [name, change] of Object.entries(changes)) {
      const json = await cached(join(folder, `${name}.json`), async () =>
        JSON.stringify(await simulatePair(editor, change, theCase, base)),
      );
      pairs[name].push(JSON.parse(json.toString()) as TrialPair);
    }
  }
  return pairs;
}
