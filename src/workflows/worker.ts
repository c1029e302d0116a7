import { resolve } from 'node:path';
import { InputError } from '../base/input-error.js';
import { isFailure, type EditorInfo, type EditorLaunch } from '../editing/host.js';
import { onceEach } from '../cases/problems.js';
import { Hosts } from '../editing/hosts.js';
import { planEditors } from '../suites/plan-editors.js';
import { describeLaunch } from '../editing/kinds.js';
import { workerOptions, type WorkerOptions } from '../schemas/worker.js';

/** An editor that does not start here would fail trials that other workers can do. */
async function requireGreeting(hosts: Hosts, launch: EditorLaunch): Promise<EditorInfo> {
  await hosts.reach(launch);
  const info = await hosts.of(launch).hello();
  if (!isFailure(info)) return info;
  const file = describeLaunch(launch);
  const remedy = `A worker needs editors that start.\n${hosts.of(launch).takeLog()}`.trimEnd();
  throw new InputError({ file, problem: info.message, remedy });
}

/** Does trials for every `run` on a queue, until it is interrupted or has been idle for long enough. */
export async function worker(given: WorkerOptions): Promise<void> {
  const options = workerOptions.read(given);
  const { queue, allow = [], open_timeout: openTimeout = 600, warn = console.warn } = options;
  const { withConnection } = await import('../queue/connection.js');
  const { Equipment } = await import('../queue/equipment.js');
  const { serveQueues } = await import('../queue/worker.js');
  await withConnection(queue, warn, async (connection) => {
    if (options.editors.length === 0) {
      const remedy = 'Give --editor [NAME=]SPEC for each editor of the run that it is to serve.';
      throw new InputError({ problem: 'a worker runs only the editors that its own command line names', remedy });
    }
    const warnings: string[] = [];
    const hosts = new Hosts({ editMs: 1000 * openTimeout, openMs: 1000 * openTimeout }, (message) => {
      warnings.push(message);
      warn(message);
    });
    try {
      const greet = (launch: EditorLaunch): Promise<EditorInfo> => requireGreeting(hosts, launch);
      const editors = await planEditors(options.editors, '.', {}, greet);
      const files = allow.map((file) => resolve(file));
      await serveQueues(new Equipment(editors, files, greet, onceEach(warn)), hosts, connection, {
        ...options,
        warn,
        warnings,
      });
    } finally {
      await hosts.stop();
    }
  });
}
