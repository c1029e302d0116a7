import { InputError, type Warn } from '../base/input-error.js';
import { VERSION } from '../base/package.js';
import { scriptHash } from '../editing/script-hash.js';
import { withoutToken } from '../editing/servers/address.js';
import { tagProblems } from '../runs/columns.js';
import { RUN_FORMAT, type Manifest } from '../runs/manifest.js';
import { createUser, userRecordOf } from '../user/named.js';
import { USER_RULES_VERSION, type User } from '../user/user.js';
import { checkCases, type CheckedCases } from './checked-cases.js';
import { loadPanel, type OraclePanel } from '../simulation/oracle-panel.js';
import { editorMisfits, misfitWarnings, userMisfits } from './misfits.js';
import type { Plan } from './plan.js';

/** A plan whose every input has been read and found fit. */
export interface Prepared {
  readonly plan: Plan;
  readonly manifest: Manifest;
  readonly cases: CheckedCases;
  readonly users: readonly User[];
  readonly panel: OraclePanel;
}

/** Refuses all that can be known to be wrong before the first trial. Writes nothing. */
export async function prepare(plan: Plan, warn: Warn, signal?: AbortSignal): Promise<Prepared> {
  const users = await Promise.all(plan.users.map(createUser));
  const panel = await loadPanel(plan.oracles, warn);
  const cases = await checkCases(plan.cases, warn, signal);
  const problems = [
    ...users.flatMap((user, i) => userMisfits(user, plan.users[i].name, plan.editors, panel)),
    ...plan.editors.flatMap((editor) => editorMisfits(editor, cases.records)),
    ...tagProblems(plan.cases),
  ];
  if (problems.length > 0) throw new InputError(problems);
  for (const warning of misfitWarnings(plan, users, cases.records)) warn(warning);
  const manifest: Manifest = {
    format: RUN_FORMAT,
    versions: { segsim: VERSION, user: USER_RULES_VERSION },
    settings: plan.settings,
    cases: cases.records,
    editors: plan.editors.map(({ name, spec, server, version, launch, options }) => ({
      name,
      spec,
      ...(server !== undefined && { server: withoutToken(server) }),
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
