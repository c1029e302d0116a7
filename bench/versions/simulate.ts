// Each version on each case once, running free and in lockstep. The scores are cached, so suites cost nothing.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeWhole } from '../../src/base/files.js';
import { quiet } from '../../src/base/input-error.js';
import type { Case } from '../../src/cases/case.js';
import { loadCase } from '../../src/cases/load.js';
import type { FileSource } from '../../src/cases/source.js';
import type { TrialPair } from '../../src/gate/checks/pair.js';
import { lockstepTrial } from '../../src/gate/lockstep-trial.js';
import { pairOf } from '../../src/gate/pair-trials.js';
import type { TrialRecord } from '../../src/runs/trial-record.js';
import { simulateTrial } from '../../src/simulation/trial.js';
import { createUser, resolveUser } from '../../src/user/named.js';
import type { Family } from './families.js';
import type { Version } from './tool.js';

export const STEPS = 10;

export async function trialOf(version: Version, theCase: Case, user: string): Promise<TrialRecord> {
  const key = { case: theCase.name, editor: 'tool', user, seed: 0 };
  return simulateTrial({
    key,
    theCase,
    user: await createUser(resolveUser(user)),
    host: version(theCase),
    steps: STEPS,
  });
}

/** The names of a base and a new version: each peer after the one before it, and each other version after two peers. */
export function pairsOfVersions({ peers, arePeersEqual, improved, faulty, mistaken }: Family): [string, string][] {
  const peer = (index: number): string => `peer-${index % peers.length}`;
  const others = Object.keys({ ...improved, ...faulty, ...mistaken });
  const gaps = arePeersEqual || peers.length < 5 ? [1] : [1, 3];
  return [
    ...gaps.flatMap((gap) => peers.map((_, index): [string, string] => [peer(index), peer(index + gap)])),
    ...others.flatMap((name, index) => [0, 1].map((more): [string, string] => [peer(2 * index + more), name])),
    ['lost-input', peer(0)],
  ];
}

async function simulateCase(family: Family, theCase: Case): Promise<TrialPair[]> {
  const { peers, improved, faulty, mistaken, user } = family;
  const named = Object.fromEntries(peers.map((version, index) => [`peer-${index}`, version]));
  const versions = { ...named, ...improved, ...faulty, ...mistaken };
  const trials: Record<string, TrialRecord> = {};
  for (const [name, version] of Object.entries(versions)) trials[name] = await trialOf(version, theCase, user);
  const pairs: TrialPair[] = [];
  for (const [base, next] of pairsOfVersions(family)) {
    const lockstep = await lockstepTrial({ host: versions[next](theCase), options: {} }, theCase, trials[base]);
    pairs.push({
      ...pairOf(trials[base], trials[next], { grid: theCase.grid }, theCase),
      lockstep: { ...lockstep, worst: [] },
    });
  }
  return pairs;
}

/** A case's pair of trials for each of `pairsOfVersions`. */
export async function pairsOnCase(family: Family, source: FileSource, cache: string): Promise<TrialPair[]> {
  const file = join(cache, `${source.name}.json`);
  if (!existsSync(file)) {
    writeWhole(file, JSON.stringify(await simulateCase(family, await loadCase(source, { warn: quiet }))));
  }
  return JSON.parse(readFileSync(file, 'utf8')) as TrialPair[];
}
