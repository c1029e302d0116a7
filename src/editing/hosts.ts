import { quiet, type Warn } from '../base/input-error.js';
import { createHost } from './create-host.js';
import { isFailure, type EditorHost, type EditorInfo, type EditorLaunch, type Timeouts } from './host.js';
import { kindOf } from './kinds.js';
import { withLogTail } from './log.js';

type Stoppable = Pick<EditorHost, 'stop'>;

/** One host for each way to start an editor, so that a model loads once however many trials and options use it. */
export class Hosts {
  private readonly hosts = new Map<string, Stoppable>();
  private readonly ending = new AbortController();

  private readonly warned = new Set<string>();

  constructor(
    readonly timeouts: Timeouts,
    private readonly onWarning: Warn = quiet,
  ) {}

  /** Passes each warning on once, however many trials give cause for it. Threads send theirs here too. */
  readonly warn: Warn = (message) => {
    if (!this.warned.has(message)) this.onWarning(message);
    this.warned.add(message);
  };

  /** Sets the time-outs of later requests, also to editors that already run: a queue's worker serves many runs. */
  allow(timeouts: Timeouts): void {
    Object.assign(this.timeouts, timeouts);
  }

  /** The host under this key, of an editor or of any other program. It is made once, and stopped with the rest. */
  kept<Host extends Stoppable>(key: string, create: (timeouts: Timeouts, ended: AbortSignal) => Host): Host {
    if (!this.hosts.has(key)) this.hosts.set(key, create(this.timeouts, this.ending.signal));
    return this.hosts.get(key) as Host;
  }

  of(launch: EditorLaunch): EditorHost {
    return this.kept(JSON.stringify(launch), (timeouts, ended) => createHost(launch, timeouts, ended, this.warn));
  }

  /** Makes sure that an editor can be reached, as by starting its server. Throws an InputError where it cannot. */
  async reach(launch: EditorLaunch): Promise<void> {
    await kindOf(launch).reach?.(launch, this);
  }

  /** What an editor says of itself; null where it does not start. Its first trial then tries again, and records why. */
  async greet(launch: EditorLaunch, onFailure: Warn = quiet): Promise<EditorInfo | null> {
    await this.reach(launch);
    const info = await this.of(launch).hello();
    if (!isFailure(info)) return info;
    onFailure(withLogTail(info.message, this.of(launch).takeLog()));
    return null;
  }

  /** Ends every editor for good: work that still asks for one throws. */
  async stop(): Promise<void> {
    this.ending.abort();
    await Promise.all([...this.hosts.values()].map((host) => host.stop()));
  }
}
