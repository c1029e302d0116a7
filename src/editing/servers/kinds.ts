// `nninteractive:URL`, `monailabel:URL` and `cvpr2025:COMMAND`. Their drivers are loaded only when they are used.
import { relative, resolve } from 'node:path';
import { commandAfter, commandOf, commandTraits } from '../command.js';
import type { EditorKind, LaunchSettings } from '../kind.js';
import { addressOf } from './address.js';
import { requireOptions } from './cvpr2025/options.js';
import type { EntryLaunch, MonaiLabelLaunch, ServerLaunch } from './launch.js';

/** Tells this command's logs from those of earlier ones. */
const STARTED = new Date().toISOString().replace(/\D/g, '').slice(0, 14);

function serverLaunch<Kind extends string>(
  kind: Kind,
  spec: string,
  cwd: string,
  { server }: LaunchSettings,
): ServerLaunch<Kind> | null {
  if (!spec.toLowerCase().startsWith(`${kind}:`)) return null;
  const address = addressOf(spec.slice(kind.length + 1));
  if (server === undefined) return { kind, address };
  const log = resolve('segsim-runs', `server-${new URL(address).port || kind}-${STARTED}.log`);
  return { kind, address, server: { command: commandOf(server, cwd, 'server:'), cwd, log } };
}

/** A server may have one GPU, so one trial at a time goes to it. */
const serverTraits = {
  defaultJobs: 1,
  adaptsModel: true,
  describe: ({ address }: ServerLaunch): string => address,
  replay: ({ server }: ServerLaunch, spec: string) => ({ spec, folder: server && relative('.', server.cwd) }),
};

export const nnInteractiveKind: EditorKind<ServerLaunch<'nninteractive'>> = {
  ...serverTraits,
  resolve: (spec, cwd, settings) => serverLaunch('nninteractive', spec, cwd, settings),
  reach: async (launch, hosts) => (await import('./nninteractive/driver.js')).reach(launch, hosts),
  start: async (...settings) => (await import('./nninteractive/driver.js')).start(...settings),
};

export const monaiLabelKind: EditorKind<MonaiLabelLaunch> = {
  ...serverTraits,
  resolve(spec, cwd, settings) {
    const launch = serverLaunch('monailabel', spec, cwd, settings);
    const { model = '', label = '' } = settings.options ?? {};
    return launch && { ...launch, model: String(model), label: String(label) };
  },
  reach: async (launch, hosts) => (await import('./monailabel/driver.js')).reach(launch, hosts),
  start: async (...settings) => (await import('./monailabel/driver.js')).start(...settings),
};

export const entryKind: EditorKind<EntryLaunch> = {
  ...commandTraits,
  adaptsModel: true,
  resolve(spec, cwd, { options = {} }) {
    const command = commandAfter('cvpr2025:', spec, cwd);
    if (command) requireOptions(options);
    return command && { kind: 'cvpr2025', command, cwd };
  },
  // An entry is not started for the greeting, so a script that is missing would show only in the trials.
  reach: async (launch) => commandTraits.explainFailure(launch),
  start: async (...settings) => (await import('./cvpr2025/driver.js')).start(...settings),
};
