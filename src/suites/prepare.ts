import { InputError, type InputProblem, type Warn } from '../base/input-error.js';
import { VERSION } from '../base/package.js';
import { scriptHash } from '../editing/script-hash.js';
import { RUN_FORMAT, type CaseRecord, type Manifest } from '../runs/manifest.js';
import { createUser, userRecordOf } from '../user/named.js';
import { USER_RULES_VERSION, type User } from '../user/user.js';
import { checkCases, type CheckedCases } from './checked-cases.js';
import { loadPanel, type OraclePanel } from '../simulation/oracle-panel.js';
import type { PlannedEditor } from './plan-editors.js';
import type { Plan } from './plan.js';

/** A plan whose every input has been read and found fit. */
export interface Prepared {
  readonly plan: Plan;
  readonly manifest: Manifest;
  readonly cases: CheckedCases;
  readonly users: readonly User[];
  readonly panel: OraclePanel;
}

function lackOfImages({ name, info }: PlannedEditor, cases: readonly CaseRecord[]): InputProblem[] {
  const bare = cases.filter(({ hashes }) => hashes.image === null).map((each) => each.name);
  if (!info?.needsImage || bare.length === 0) return [];
  const problem = `the editor ${name} needs an image, and there is none for ${bare.join(', ')}`;
  return [{ problem, remedy: 'Give the image, or leave out those cases or that editor.' }];
}

function mismatches({ editors, users: specs }: Plan, users: readonly User[], panel: OraclePanel): InputProblem[] {
  return users.flatMap(({ gestures, stopsWhenAccepted, scriptedSteps }, i) => {
    const user = specs[i].name;
    const unfit = editors.filter(({ info }) => info && !gestures.some((gesture) => info.accepts.includes(gesture)));
    // Fixed inputs were found on one editor, and the others need not take them.
    const problems = (scriptedSteps && unfit.length < editors.length ? [] : unfit).map(({ name, info }) => ({
      problem: `the user ${user} (${gestures.join(', ')}) and the editor ${name} (${info?.accepts.join(', ')}) have no gesture in common`,
      remedy: 'Choose a user who makes a gesture that the editor accepts.',
    }));
    if (!stopsWhenAccepted || panel.records.length > 0) return problems;
    const problem = `the user ${user} stops when an oracle accepts, and the run has no oracle`;
    return [...problems, { problem, remedy: 'Give --oracle or --graphic-oracle.' }];
  });
}

/** Refuses all that can be known to be wrong before the first trial. Writes nothing. */
export async function prepare(plan: Plan, warn: Warn, signal?: AbortSignal): Promise<Prepared> {
  const users = await Promise.all(plan.users.map(createUser));
  for (const [i, { scriptedSteps = 0 }] of users.entries()) {
    const cut = `the user ${plan.users[i].name} has inputs for ${scriptedSteps} steps`;
    if (scriptedSteps > plan.settings.steps)
      warn(`${cut}, and those after step ${plan.settings.steps} are not played.`);
  }
  const panel = await loadPanel(plan.oracles, warn);
  const cases = await checkCases(plan.cases, warn, signal);
  const problems = [
    ...mismatches(plan, users, panel),
    ...plan.editors.flatMap((editor) => lackOfImages(editor, cases.records)),
  ];
  if (problems.length > 0) throw new InputError(problems);
  const manifest: Manifest = {
    format: RUN_FORMAT,
    versions: { segsim: VERSION, user: USER_RULES_VERSION },
    settings: plan.settings,
    cases: cases.records,
    editors: plan.editors.map(({ name, spec, version, launch, options }) => ({
      name,
      spec,
      version,
      scriptHash: scriptHash(launch),
      options,
    })),
    users: plan.users.map(userRecordOf),
    seeds: plan.seeds,
    oracles: panel.records,
  };
  return { plan, manifest, cases, users, panel };
}
