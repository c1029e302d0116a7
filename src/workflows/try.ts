// A sitting: a person corrects a suite's cases in a browser, and the result is an ordinary run.
import { once } from 'node:events';
import { join, resolve } from 'node:path';
import { InputError } from '../base/input-error.js';
import { GESTURES } from '../editing/contract.js';
import type { Hosts } from '../editing/hosts.js';
import { writeRun } from '../execution/run-writer.js';
import { sha256, type Manifest } from '../runs/manifest.js';
import type { Read } from '../schemas/options.js';
import type { RunResult } from '../schemas/run.js';
import { tryOptions, type TryOptions } from '../schemas/try.js';
import { withPlan, type Plan } from '../suites/plan.js';
import { prepare } from '../suites/prepare.js';
import { resolveUser } from '../user/named.js';
import { serveOnLoopback } from './oracle/loopback.js';
import { reportedResult } from './run.js';
import { routesOf } from './try/routes.js';
import { Sitting } from './try/sitting.js';

const DEFAULT_STEPS = 50;

/** The same command finds the same folder, and so goes on. Other inputs or another version of the editor get a new one. */
function folderFor(manifest: Manifest, person: string): string {
  const { cases, ...rest } = manifest;
  const inputs = sha256(JSON.stringify([rest, cases.map(({ name, hashes }) => [name, hashes])]));
  return join('segsim-runs', `try-${person.replace(/[^\p{L}\p{N}]+/gu, '-').slice(0, 40)}-${inputs.slice(0, 8)}`);
}

function planFor(plan: Plan, name: string, showsReference: boolean): Plan {
  const unstarted = plan.editors.find(({ info }) => !info);
  if (unstarted)
    throw new InputError({
      problem: `the editor ${unstarted.name} did not start`,
      remedy: 'Mend it, as with segsim check-editor.',
    });
  const person = { reference: showsReference ? 'shown' : 'hidden' } as const;
  const user = { ...resolveUser({ name, gesture: [...GESTURES] }), person };
  return { ...plan, users: [user], seeds: plan.seeds.slice(0, 1), settings: { ...plan.settings, stopAt: null } };
}

async function sit(
  plan: Plan,
  hosts: Hosts,
  options: Read<typeof tryOptions>,
  regressions: string,
): Promise<RunResult> {
  const { name: person = 'person', show_reference: showsReference = false, port = 0, warn = console.warn } = options;
  const { signal = new AbortController().signal } = options;
  const prepared = await prepare(planFor(plan, person, showsReference), warn, signal);
  const { out: folder = folderFor(prepared.manifest, person) } = options;
  const run = await writeRun(prepared, folder, { resume: true }, async (writer) => {
    const sitting = new Sitting(prepared, hosts, writer, folder);
    const { routes, idle } = routesOf(sitting, { person, showsReference, regressions });
    const server = await serveOnLoopback(routes, port);
    try {
      options.onReady?.({ url: server.url, folder });
      if (!signal.aborted) await once(signal, 'abort');
    } finally {
      await server.close();
      await idle();
      await sitting.end();
    }
  });
  return reportedResult(run, [], { ...options, kept: prepared.cases.kept });
}

/** Serves a page on which a person corrects the cases through the editor, until `signal` ends the sitting. */
export async function tryEditor(given: TryOptions): Promise<RunResult> {
  const options = tryOptions.read(given);
  const { suite, regressions = 'regressions.yaml' } = options;
  if (suite !== undefined && resolve(suite) === resolve(regressions)) {
    const problem = 'strokes cannot be saved to the suite that is being tried, since the sitting could then not go on';
    throw new InputError({ file: suite, problem, remedy: 'Give --regressions another file.' });
  }
  // The suite's own users are not read.
  const planning = { heedsRequire: false, defaultSteps: DEFAULT_STEPS };
  return withPlan({ ...options, users: ['mixed'] }, (plan, hosts) => sit(plan, hosts, options, regressions), planning);
}
