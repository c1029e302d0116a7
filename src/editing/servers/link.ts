// A driver's line to its server: requests with the run's time-outs, and what has to be given back at the end.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Timeouts } from '../host.js';
import type { Log } from '../log.js';
import { ProgramFailure } from '../program.js';
import { Farewell } from './farewell.js';
import { ask, ServerAway, type Call, type Reply } from './http.js';
import type { ServerLaunch } from './launch.js';
import { followLog } from './own-server.js';

/** Asks the server one thing. */
export type Ask = (call: Call) => Promise<Reply>;

const LONGEST_RESTART_MS = 30_000;
const RETRY_MS = 200;
/** A server that hangs would otherwise cost every later trial its whole time-out. */
const LAST_TRY_MS = 5000;
/** How long the end waits for the answer to a `take`. */
const LATE_MS = 1000;
/** What a proxy answers while the server behind it is down. */
const GATEWAY_STATUSES = [502, 503, 504];

/** The addresses that this thread has waited for in vain. Their trials fail at once, until they answer again. */
const givenUp = new Set<string>();

export class Link {
  private readonly ending = new AbortController();
  private readonly lateEnding = new AbortController();
  private readonly farewell = new Farewell();
  private readonly newLogLines: () => string;
  private taking: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly launch: ServerLaunch,
    readonly timeouts: Timeouts,
    private readonly log: Log,
  ) {
    this.newLogLines = launch.server ? followLog(launch.server.log) : () => '';
  }

  readonly askToOpen: Ask = (call) => this.ask(call, this.timeouts.openMs, this.ending.signal);

  readonly askToEdit: Ask = (call) => this.ask(call, this.timeouts.editMs, this.ending.signal);

  /** For a driver's first requests. A server that has failed may be restarting, so it gets time to come back. */
  readonly askPatiently: Ask = async (call) => {
    const { address } = this.launch;
    const patienceMs = this.launch.server ? this.timeouts.openMs : Math.min(this.timeouts.openMs, LONGEST_RESTART_MS);
    const wasGivenUp = givenUp.has(address);
    for (const endMs = performance.now() + (wasGivenUp ? 0 : patienceMs); performance.now() < endMs;) {
      const reply = await this.askToOpen({ ...call, expected: [...(call.expected ?? []), ...GATEWAY_STATUSES] }).catch(
        (error: unknown) => {
          if (error instanceof ProgramFailure && error.timedOut) givenUp.add(address);
          return error instanceof ServerAway ? null : Promise.reject(error);
        },
      );
      if (reply && !GATEWAY_STATUSES.includes(reply.status)) return reply;
      await this.pause(RETRY_MS);
    }
    givenUp.add(address);
    const reply = await this.ask(call, Math.min(this.timeouts.openMs, LAST_TRY_MS), this.ending.signal);
    givenUp.delete(address);
    return reply;
  };

  /**
   * Asks for something that the server then holds for us. `returnOf` names the request that gives it back. `end`
   * waits a moment for the answer, since only that says what to give back.
   */
  take(call: Call, returnOf: (reply: Reply) => Omit<Call, 'body'> | null): Promise<Reply> {
    const taken = this.ask(call, this.timeouts.openMs, this.lateEnding.signal).then((reply) => {
      const due = returnOf(reply);
      if (due) this.farewell.owe({ address: this.launch.address, call: due });
      return reply;
    });
    this.taking = taken.catch(() => undefined);
    return taken;
  }

  giveBack(): Promise<void> {
    return this.farewell.settle(this.timeouts.editMs);
  }

  async pause(ms: number): Promise<void> {
    await sleep(ms, null, { signal: this.ending.signal }).catch(() => {
      throw new ProgramFailure('the wait for the server was given up');
    });
  }

  async end(): Promise<void> {
    this.ending.abort();
    await Promise.race([this.taking, sleep(LATE_MS, null, { ref: false })]);
    this.lateEnding.abort();
    await this.farewell.end();
    this.log.add(this.newLogLines());
  }

  private ask(call: Call, timeoutMs: number, ended: AbortSignal): Promise<Reply> {
    return ask(this.launch.address, call, timeoutMs, ended);
  }
}
