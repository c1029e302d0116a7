// From a suite file and what overrides it to a plan: every default filled in, every path resolved, nothing run yet.
import { dirname, resolve } from 'node:path';
import { InputError, type Warn } from '../base/input-error.js';
import { findCases } from '../cases/find.js';
import { given, withDefaults, type CaseSource } from '../cases/source.js';
import { requireScript } from '../editing/script-hash.js';
import { checked } from '../formats/yaml.js';
import { trialCount, type RunSettings } from '../runs/manifest.js';
import { usersOfEntry } from '../user/entries.js';
import type { UserSpec } from '../user/named.js';
import { gateSchema, requireNamesOf, type Margins, type Requirement } from './gate-keys.js';
import type { EditorInfo, EditorLaunch } from '../editing/host.js';
import { Hosts } from '../editing/hosts.js';
import { DEFAULT_SETTINGS } from '../runs/settings.js';
import type { OracleFiles } from '../simulation/oracle-panel.js';
import { defaultUserFor } from './default-user.js';
import { planEditors, requireDistinct, type OptionOverrides, type PlannedEditor } from './plan-editors.js';
import { moveServerLogs, runningServers } from './servers.js';
import { readSuite, suiteSchema, type Suite, type SuiteInput } from './suite.js';

const MAX_TRIALS = 1_000_000;

type UserEntries = NonNullable<Suite['users']>;
type CaseKeys = Pick<
  Suite,
  'label' | 'seg_label' | 'threshold' | 'resample' | 'assume' | 'together' | 'objects' | 'start'
>;

/** The keys of a suite. They override those in the file `suite`, and their paths start from the working folder. */
export interface SuiteOptions extends SuiteInput {
  readonly suite?: string;
  readonly options?: OptionOverrides;
  /** By default warnings go to stderr. */
  readonly warn?: Warn;
}

/** Plain data, so that it can travel to a worker. */
export interface Plan {
  readonly cases: readonly CaseSource[];
  readonly editors: readonly PlannedEditor[];
  readonly users: readonly UserSpec[];
  readonly seeds: readonly number[];
  readonly settings: RunSettings;
  readonly oracles: OracleFiles;
  readonly gate: Margins;
  readonly require: readonly Requirement[];
}

/** A suite with its overrides applied, and for each key the folder from which its paths start. */
function merged(options: SuiteOptions): { suite: Suite; baseOf: (key: keyof Suite) => string } {
  const remedy = 'docs/suites.md lists every key.';
  const own = Object.entries(options).filter(([key, value]) => key in suiteSchema.shape && value !== undefined);
  const overrides = checked(suiteSchema, Object.fromEntries(own), remedy);
  const file = options.suite === undefined ? {} : readSuite(options.suite);
  if (file.seed !== undefined && file.seeds) {
    throw new InputError({ file: options.suite, problem: 'it has both seed and seeds', remedy: 'Keep one.' });
  }
  const seeds = overrides.seeds ?? (overrides.seed === undefined ? file.seeds : undefined);
  const weights = { ...file.weights, ...given(overrides.weights ?? {}) };
  return {
    suite: { ...file, ...overrides, seeds, weights },
    baseOf: (key) => resolve(key in overrides ? '.' : dirname(options.suite ?? '')),
  };
}

/** The cases alone, without starting an editor. */
export async function planCases(options: SuiteOptions): Promise<CaseSource[]> {
  const { suite, baseOf } = merged(options);
  return casesOf(suite, baseOf('cases'), options);
}

/** The keys that apply to every case. */
const caseKeysOf = ({ label, seg_label, threshold, resample, assume, together, objects, start }: CaseKeys): CaseKeys =>
  given({ label, seg_label, threshold, resample, assume, together, objects, start });

async function casesOf({ cases, ...suite }: Suite, baseDir: string, options: SuiteOptions): Promise<CaseSource[]> {
  if (!cases) {
    const remedy = options.suite ? 'List them under "cases".' : 'Name a suite file, or give --reference.';
    throw new InputError({ file: options.suite, problem: 'there are no cases', remedy });
  }
  // An entry's own keys win over the suite's, and the flags over both.
  const entries = [cases].flat().map((entry) => ({ ...caseKeysOf(suite), ...given(entry) }));
  const { seg_label: segLabel, ...flags } = caseKeysOf(options);
  return findCases(entries, baseDir, { ...flags, segLabel }, options.warn ?? console.warn);
}

export function settingsOf(suite: Suite): RunSettings {
  const { steps, stop_at, target, tolerance, timeout = DEFAULT_SETTINGS.timeoutMs / 1000, open_timeout } = suite;
  return {
    ...withDefaults(DEFAULT_SETTINGS, {
      steps,
      stopAt: stop_at,
      targetJaccard: target ?? stop_at,
      toleranceMm: tolerance,
    }),
    timeoutMs: 1000 * timeout,
    openTimeoutMs: 1000 * (open_timeout ?? Math.max(30, timeout + Math.min(9 * timeout, 3600))),
  };
}

async function usersOf(users: UserEntries, suite: Suite, baseDir: string): Promise<UserSpec[]> {
  const { weights: { view_reward, ...rest } = {}, views, first, time, max_seconds: maxSeconds } = suite;
  const weights = given({ ...rest, viewReward: view_reward });
  const specs = (
    await Promise.all(users.map((entry) => usersOfEntry(entry, baseDir, { weights, views, first, time, maxSeconds })))
  ).flat();
  requireDistinct(
    'users',
    specs.map(({ name }) => name),
    'Name each user once.',
  );
  return specs;
}

/** Throws an error again, with this file for each of its problems that names none. */
const blaming =
  (file: string | undefined) =>
  (error: unknown): never => {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.problems.map((problem) => ({ ...problem, file: problem.file ?? file })));
  };

/** On a queue, only the workers need an editor's script, or a way to its server. */
async function greet(hosts: Hosts, launch: EditorLaunch, isQueued: boolean): Promise<EditorInfo | null> {
  try {
    return await hosts.greet(launch, (failure) => {
      if (!isQueued) requireScript(launch);
      hosts.warn(failure);
    });
  } catch (error) {
    if (!isQueued || !(error instanceof InputError)) throw error;
    hosts.warn(error.message);
    return null;
  }
}

/** Plans a run and lends it to `use`, with the hosts in which its editors already run. They end when `use` does. */
export async function withPlan<Result>(
  options: SuiteOptions & { readonly out?: string },
  use: (plan: Plan, hosts: Hosts) => Promise<Result>,
  { defaultUser = 'volume', defaultSteps = DEFAULT_SETTINGS.steps, heedsRequire = true, isQueued = false } = {},
): Promise<Result> {
  const { suite, baseOf } = merged(options);
  const fileOf = (key: 'oracle' | 'graphic_oracle'): string | undefined =>
    suite[key] && resolve(baseOf(key), suite[key]);
  const [settings, seeds] = [settingsOf({ steps: defaultSteps, ...suite }), suite.seeds ?? [suite.seed ?? 0]];
  const planUsers = (entries: UserEntries): Promise<UserSpec[]> =>
    usersOf(entries, suite, baseOf('users')).catch(blaming(options.users ? undefined : options.suite));
  const namedUsers = suite.users && (await planUsers(suite.users));
  requireDistinct('seeds', seeds, 'List each seed once.');
  const hosts = new Hosts({ editMs: settings.timeoutMs, openMs: settings.openTimeoutMs }, options.warn ?? console.warn);
  const entries = suite.editors ?? ['variational'];
  const blameEditors = blaming(
    options.editors || Object.keys(options.options ?? {}).length > 0 ? undefined : options.suite,
  );
  let editors: PlannedEditor[] = [];
  try {
    // Finding the cases may take long, and a server that is away is reported at once.
    for (const launch of isQueued ? [] : runningServers(entries, baseOf('editors')))
      await hosts.reach(launch).catch(blameEditors);
    const cases = await casesOf(suite, baseOf('cases'), options);
    editors = await planEditors(entries, baseOf('editors'), options.options ?? {}, (launch) =>
      greet(hosts, launch, isQueued),
    ).catch(blameEditors);
    const users = namedUsers ?? (await planUsers([defaultUserFor(editors, defaultUser)]));
    if (trialCount({ cases, editors, users, seeds }) > MAX_TRIALS) {
      throw new InputError({
        file: options.suite,
        problem: `there are more than ${MAX_TRIALS} trials`,
        remedy: 'Split the suite.',
      });
    }
    const oracles = {
      learned: suite.oracle === 'paper' ? 'paper' : fileOf('oracle'),
      graphic: fileOf('graphic_oracle'),
    };
    const [gate, require] = [suite.gate ?? gateSchema.parse({}), (heedsRequire && suite.require) || []];
    // Flags may leave out some of a suite's editors or users, whose requirements then rest.
    // An editor that did not start has not said its name.
    if ((!options.editors || !options.suite) && editors.every(({ info }) => info))
      requireNamesOf(require, 'editor', editors, options.suite);
    if (!options.users || !options.suite) requireNamesOf(require, 'user', users, options.suite);
    return await use({ cases, editors, users, seeds, settings, oracles, gate, require }, hosts);
  } finally {
    await hosts.stop();
    if (options.out !== undefined) moveServerLogs(editors, options.out);
  }
}
