// One trial as a job: the same on this thread, on another, and on another machine.
import { setTimeout as sleep } from 'node:timers/promises';
import { memoized } from '../base/collections.js';
import { InputError } from '../base/input-error.js';
import type { Case } from '../cases/case.js';
import type { EditorOptions } from '../editing/contract.js';
import type { EditorLaunch } from '../editing/host.js';
import { trialAt, trialKeyAt, type RunSettings } from '../runs/manifest.js';
import type { TrialKey, TrialRecord } from '../runs/trial-record.js';
import { packTrial, type PackedTrial } from '../runs/write.js';
import { createUser, type UserSpec } from '../user/named.js';
import type { User } from '../user/user.js';
import type { Hosts } from '../editing/hosts.js';
import { loadPanel, type OracleFiles } from '../simulation/oracle-panel.js';
import type { Work } from '../pool/lanes.js';
import type { Plan } from '../suites/plan.js';
import { simulateTrial, type Trial } from '../simulation/trial.js';

/**
 * Slurm and systemd signal every process of a job, and the editor may get its signal first. A trial whose editor was
 * ended by a signal waits this long for ours, so that it is not recorded as the editor's failure.
 */
const SAME_SIGNAL_MS = 1000;
const JOB_SIGNALS = ['SIGTERM', 'SIGINT', 'SIGKILL'];

/** What the trials of one case have in common. */
export interface Stage {
  readonly theCase: Case;
  readonly oracles: OracleFiles;
}

export interface TrialOrder {
  readonly index: number;
  readonly key: TrialKey;
  readonly user: UserSpec;
  readonly launch: EditorLaunch;
  readonly options: EditorOptions;
  readonly settings: RunSettings;
}

export function orderOf(plan: Plan, index: number): TrialOrder {
  const at = trialAt(plan, index);
  const { launch, options } = plan.editors[at.editor];
  return { index, key: trialKeyAt(plan, index), user: plan.users[at.user], launch, options, settings: plan.settings };
}

/** The oracles' warnings were given before the first trial. */
const judgeOn = memoized(async ({ theCase, oracles }: Stage): Promise<Trial['judge']> => {
  const panel = await loadPanel(oracles, () => undefined);
  return panel.against(theCase);
});

/** The users that a lane has made, so that it reads each user's file once. Every lane has its own `Hosts`, the key. */
const usersIn = memoized<Hosts, Map<string, Promise<User>>>(() => new Map());

function userOf(spec: UserSpec, hosts: Hosts): Promise<User> {
  const [users, key] = [usersIn(hosts), JSON.stringify(spec)];
  const user = users.get(key) ?? createUser(spec);
  users.set(key, user);
  return user;
}

/** A full disk is no fault of the editor, so its trial stays open for a later attempt. */
function requireSpace({ failure, editor }: TrialRecord): void {
  if (!failure || !/ENOSPC|No space left on device|Disk quota exceeded/.test(failure.message + failure.log)) return;
  const remedy = 'Free some space, also in the temporary folder (TMPDIR); a run continues with --resume.';
  throw new InputError({ problem: `the disk is full, says the editor ${editor}`, remedy });
}

/** Exported for the threads, which find it by its name. */
export async function performTrial(stage: Stage, order: TrialOrder, hosts: Hosts): Promise<PackedTrial> {
  const { key, options, settings } = order;
  const [user, judge] = [await userOf(order.user, hosts), await judgeOn(stage)];
  hosts.allow({ editMs: settings.timeoutMs, openMs: settings.openTimeoutMs });
  const host = hosts.of(order.launch);
  const trial = await simulateTrial({ ...settings, key, theCase: stage.theCase, user, host, options, judge });
  requireSpace(trial);
  if (JOB_SIGNALS.includes(trial.failure?.signal ?? '')) await sleep(SAME_SIGNAL_MS);
  return packTrial(trial);
}

export const TRIAL_WORK: Work<Stage, TrialOrder, PackedTrial> = {
  perform: performTrial,
  file: 'dist/src/execution/trial-work.js',
};
