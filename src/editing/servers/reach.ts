// Before the first trial: is the server there, and is it the one that the SPEC says?
import { InputError } from '../../base/input-error.js';
import type { Hosts } from '../hosts.js';
import { ProgramFailure } from '../program.js';
import { isExposed, requireUsableToken } from './address.js';
import { ask, ServerAway } from './http.js';
import type { ServerLaunch } from './launch.js';
import type { Ask } from './link.js';
import { ServerProcess } from './own-server.js';

/** A server that is away is reported within 5 s of segsim's start. */
const CONTACT_MS = 3000;

/** Any status will do: the server listens, and what it is comes out afterwards. */
const answers = (address: string): Promise<boolean> =>
  ask(address, { method: 'GET', route: '/healthz' }, CONTACT_MS).then(
    () => true,
    (error: unknown) => !(error instanceof ServerAway || (error instanceof ProgramFailure && error.timedOut)),
  );

/** Starts the suite's own server, if it has one. `inspect` asks the server what it can do. */
export async function reachServer(
  { kind, address, server }: ServerLaunch,
  hosts: Hosts,
  inspect: (ask: Ask) => Promise<unknown>,
): Promise<void> {
  requireUsableToken();
  if (isExposed(address))
    hosts.warn(`${address} is plain HTTP to another machine, so scans travel unencrypted. Use https or an SSH tunnel.`);
  if (server) {
    const key = JSON.stringify([address, server]);
    await hosts.kept(key, ({ openMs }) => new ServerProcess(server, address, () => answers(address), openMs)).ready;
  }
  try {
    await inspect((call) => ask(address, call, server ? hosts.timeouts.openMs : CONTACT_MS));
  } catch (error) {
    if (!(error instanceof ProgramFailure)) throw error;
    const remedy =
      error instanceof ServerAway || error.timedOut
        ? 'Start the server, wait until it is free, or check the address.'
        : 'Check the address, and which server listens there.';
    throw new InputError({ problem: `${kind}:${address} cannot be tested: ${error.message}`, remedy });
  }
}
