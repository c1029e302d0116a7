// What goes through the queue. A job has the paths of its case, and knows all else by name or hash: it holds no image,
// no command and no path of code.
import type { InputProblem } from '../base/input-error.js';
import type { EditorLaunch } from '../editing/host.js';
import { launchArguments } from '../editing/kinds.js';
import { textHash } from '../editing/script-hash.js';
import { BUILT_IN_EDITORS } from '../editing/spec.js';
import { sha256, trialAt, type CaseRecord, type Manifest } from '../runs/manifest.js';
import type { EditorRecord, StopReason } from '../runs/trial-record.js';
import { userRecordOf } from '../user/named.js';
import type { Prepared } from '../suites/prepare.js';
import { orderOf, type TrialOrder } from '../execution/trial-work.js';

/** stored/job-formats.ts has the schema of each. */
export const JOB_FORMAT = 2;

/** A file that a worker needs a copy of. The name is for messages. */
export interface NeededFile {
  readonly name: string;
  readonly hash: string;
}

export interface TrialJob {
  readonly format: number;
  readonly versions: Manifest['versions'];
  readonly order: Omit<TrialOrder, 'launch'>;
  readonly theCase: CaseRecord;
  readonly editor: Pick<EditorRecord, 'version' | 'scriptHash'> & { readonly argumentsHash?: string };
  readonly userFile?: NeededFile;
  readonly learned?: NeededFile | 'paper';
  readonly graphic?: NeededFile;
}

export interface Refusal {
  readonly worker: string;
  readonly problems: readonly InputProblem[];
}

export interface FinishedTrial {
  readonly stop: StopReason;
  readonly log: string;
  /** In Base64. */
  readonly record: string;
  /** What the worker's editors have been warned of so far. */
  readonly warnings?: readonly string[];
}

export type TrialAnswer = FinishedTrial | Refusal;

/** By this a run and a worker mean the same editor: a built-in's own name, or else the name without a sweep's values. */
export const toolOf = ({ name, spec }: Pick<EditorRecord, 'name' | 'spec'>): string =>
  BUILT_IN_EDITORS.includes(spec) ? spec : name.replace(/\[.*\]$/s, '');

/** Each editor has a queue of its own, so a worker is never handed a job for one that it does not have. */
export const queueOf = (tool: string): string => `segsim-${sha256(tool).slice(0, 16)}`;

export const argumentsHash = (launch: EditorLaunch): string => sha256(JSON.stringify(launchArguments(launch)));

const needed = (name: string | undefined): NeededFile | undefined =>
  name === undefined ? undefined : { name, hash: textHash(name) };

/** Gives the job for each trial's number. */
export function jobMaker({ plan, manifest }: Prepared): (index: number) => TrialJob {
  const { learned, graphic } = plan.oracles;
  const oracles = { learned: learned === 'paper' ? learned : needed(learned), graphic: needed(graphic) } as const;
  const userFiles = plan.users.map(({ source, path = '' }) => source && { name: path, hash: source.hash });
  return (index) => {
    const [at, { key, user, options, settings }] = [trialAt(plan, index), orderOf(plan, index)];
    const { version, scriptHash } = manifest.editors[at.editor];
    return {
      format: JOB_FORMAT,
      versions: manifest.versions,
      order: { index, key, user: userRecordOf(user), options, settings },
      theCase: manifest.cases[at.case],
      editor: { version, scriptHash, argumentsHash: argumentsHash(plan.editors[at.editor].launch) },
      userFile: userFiles[at.user],
      ...oracles,
    };
  };
}
