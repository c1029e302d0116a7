// The request that gives back what segsim holds on a server. It is sent however segsim ends, also after `kill -9`.
import { spawn } from 'node:child_process';
import { packageFile } from '../../base/package.js';
import { ask, type Call } from './http.js';

export interface LastRequest {
  readonly address: string;
  readonly call: Omit<Call, 'body'>;
}

const SEND_MS = 2000;

/**
 * No handler runs on a kill, but the system closes our pipes. So a small process reads from one which request is due,
 * and sends it when the pipe closes.
 */
export class Farewell {
  private due: LastRequest | null = null;
  private readonly deputy = spawn(process.execPath, [packageFile('dist/src/editing/servers/farewell-child.js')], {
    detached: true,
    windowsHide: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });

  constructor() {
    // Without the deputy, the request is still sent at every orderly end.
    this.deputy.on('error', () => {}).unref();
    this.deputy.stdin?.on('error', () => {});
  }

  owe(request: LastRequest | null): void {
    this.due = request;
    this.deputy.stdin?.write(`${JSON.stringify(request)}\n`);
  }

  /** Sends what is due. If the server does not take it, it stays due. */
  async settle(timeoutMs: number): Promise<void> {
    const { due } = this;
    if (!due) return;
    await ask(due.address, due.call, timeoutMs);
    if (this.due === due) this.owe(null);
  }

  /** Never fails. What a busy server does not take at once, the deputy tries once more. */
  async end(): Promise<void> {
    await this.settle(SEND_MS).catch(() => {});
    if (!this.due) this.deputy.kill();
    this.deputy.stdin?.end();
  }
}
