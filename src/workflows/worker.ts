import { resolve } from 'node:path';
import { InputError, type Warn } from '../base/input-error.js';
import { isFailure, type EditorInfo, type EditorLaunch } from '../editing/host.js';
import { onceEach } from '../cases/problems.js';
import { Hosts } from '../editing/hosts.js';
import { planEditors } from '../suites/plan-editors.js';
import type { ServeOptions } from '../queue/worker.js';

export interface WorkerOptions extends ServeOptions {
  /** The URL of a Redis or Valkey server. */
  readonly queue: string;
  /** Each as `[NAME=]SPEC`. No other editor is ever run. */
  readonly editors: readonly string[];
  /** The users' modules and scripts, and the oracles, that runs may use. No other is ever loaded. */
  readonly allow?: readonly string[];
  /** The seconds that an editor may take to start at first; by default 600. In trials, the run's time-outs hold. */
  readonly openTimeout?: number;
  readonly warn?: Warn;
}

/** An editor that does not start here would fail trials that other workers can do. */
async function requireGreeting(hosts: Hosts, launch: EditorLaunch): Promise<EditorInfo> {
  const info = await hosts.of(launch).hello();
  if (!isFailure(info)) return info;
  const file = launch.kind === 'module' ? launch.path : launch.command.join(' ');
  const remedy = `A worker needs editors that start.\n${hosts.of(launch).takeLog()}`.trimEnd();
  throw new InputError({ file, problem: info.message, remedy });
}

/** Does trials for every `run` on a queue, until it is interrupted or has been idle for long enough. */
export async function worker(options: WorkerOptions): Promise<void> {
  const { queue, allow = [], openTimeout = 600, warn = console.warn } = options;
  const { withConnection } = await import('../queue/connection.js');
  const { Equipment } = await import('../queue/equipment.js');
  const { serveQueues } = await import('../queue/worker.js');
  await withConnection(queue, warn, async (connection) => {
    if (options.editors.length === 0) {
      const remedy = 'Give --editor [NAME=]SPEC for each editor of the run that it is to serve.';
      throw new InputError({ problem: 'a worker runs only the editors that its own command line names', remedy });
    }
    const hosts = new Hosts({ editMs: 1000 * openTimeout, openMs: 1000 * openTimeout });
    try {
      const editors = await planEditors(options.editors, '.', {}, (launch) => requireGreeting(hosts, launch));
      const files = allow.map((file) => resolve(file));
      await serveQueues(new Equipment(editors, files, onceEach(warn)), hosts, connection, { ...options, warn });
    } finally {
      await hosts.stop();
    }
  });
}
