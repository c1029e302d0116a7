// A server that a suite starts: its process, its log, and the wait until it answers.
import { appendFileSync, closeSync, openSync, readSync, statSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeWhole } from '../../base/files.js';
import { InputError } from '../../base/input-error.js';
import { withLogTail } from '../log.js';
import { endOf } from '../process-end.js';
import { startProcessGroup, type ProcessGroup } from '../process-group.js';
import { withoutToken } from './address.js';
import type { OwnServer } from './launch.js';

const POLL_MS = 100;
/** How long a server may take to shut down by itself. */
const GRACE_MS = 2000;
const RESTARTS = 3;
const RESTART_PAUSE_MS = 1000;
const TAIL_BYTES = 16_000;

/** Each call of the result gives the end of what the file has gained since the call before. */
export function followLog(file: string): () => string {
  const sizeNow = (): number => statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  let seen = sizeNow();
  return () => {
    const size = sizeNow();
    const tail = Buffer.alloc(Math.max(0, Math.min(size - seen, TAIL_BYTES)));
    seen = size;
    if (tail.length === 0) return '';
    const descriptor = openSync(file, 'r');
    readSync(descriptor, tail, 0, tail.length, size - tail.length);
    closeSync(descriptor);
    return tail.toString();
  };
}

interface Life {
  readonly group: ProcessGroup;
  /** How the process ended, once all that it printed is in the log. */
  readonly ended: Promise<string>;
}

/** Once it has answered, a server that ends is started again, so that one crash costs one trial. */
export class ServerProcess {
  /** Settles when the server first answers. Rejects with an InputError where it does not. */
  readonly ready: Promise<void>;
  private life?: Life;
  private isStopped = false;

  /** `answers` tells whether anything answers at the server's address. */
  constructor(
    private readonly server: OwnServer,
    private readonly address: string,
    private readonly answers: () => Promise<boolean>,
    private readonly startMs: number,
  ) {
    this.ready = this.startFirst();
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    if (!this.life) return;
    const { group, ended } = this.life;
    // It may have to free a GPU or to end a container, which a kill would not let it do.
    group.leader.kill('SIGTERM');
    await Promise.race([ended, sleep(GRACE_MS, null, { ref: false })]);
    group.destroy();
    await ended;
  }

  private async startFirst(): Promise<void> {
    const { log } = this.server;
    if (await this.answers()) {
      const problem = `another server already answers at ${this.address}, so the suite's own would not be the one tested`;
      throw new InputError({ problem, remedy: 'Stop that server, choose another port, or leave out "server".' });
    }
    writeWhole(log, '');
    const printed = followLog(log);
    const failure = await this.start();
    if (!failure) return;
    const remedy = `Check its command and address, or allow it more time with open_timeout. Its log is ${log}`;
    throw new InputError({ problem: `the suite's server ${failure}`, remedy: withLogTail(remedy, printed()) });
  }

  /** Null once it answers, or else what went wrong. */
  private async start(): Promise<string | null> {
    if (this.isStopped) return 'was not started';
    const { ended } = (this.life = this.spawn());
    for (const endMs = performance.now() + this.startMs; !(await this.answers());) {
      const end = await Promise.race([ended, sleep(POLL_MS, null)]);
      if (end) return `${end} before it answered at ${this.address}`;
      if (performance.now() > endMs) return `did not answer at ${this.address} within ${this.startMs / 1000} s`;
    }
    void ended.then((end) => this.restart(end));
    return null;
  }

  /** A first try may fail because the port or the GPU is not free yet. */
  private async restart(end: string): Promise<void> {
    let failure: string | null = end;
    for (let tries = 0; failure && !this.isStopped; tries++) {
      if (tries > 0) this.life?.group.destroy();
      this.note(`[segsim: the server ${failure}, and is ${tries < RESTARTS ? 'started again' : 'given up'}]`);
      if (tries === RESTARTS) return;
      await sleep(tries * RESTART_PAUSE_MS, null, { ref: false });
      failure = await this.start();
    }
  }

  private spawn(): Life {
    const { command, cwd } = this.server;
    // Python holds back what it prints to a pipe, and the log would lack the last lines.
    const env = { PYTHONUNBUFFERED: '1', ...process.env };
    const group = startProcessGroup(command, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
    for (const input of [group.leader.stdout, group.leader.stderr])
      if (input) createInterface({ input }).on('line', (line) => this.note(line));
    return { group, ended: endOf(group).finally(() => group.destroy()) };
  }

  private note(line: string): void {
    try {
      appendFileSync(this.server.log, `${withoutToken(line)}\n`);
    } catch {
      // A full disk is reported when the next trial is saved.
    }
  }
}
