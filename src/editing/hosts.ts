import { quiet, type Warn } from '../base/input-error.js';
import { createHost } from './create-host.js';
import { isFailure, type EditorHost, type EditorInfo, type EditorLaunch, type Timeouts } from './host.js';
import { withLogTail } from './log.js';

type Stoppable = Pick<EditorHost, 'stop'>;

/** One host for each way to start an editor, so that a model loads once however many trials and options use it. */
export class Hosts {
  private readonly hosts = new Map<string, Stoppable>();
  private readonly ending = new AbortController();

  constructor(readonly timeouts: Timeouts) {}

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
    return this.kept(JSON.stringify(launch), (timeouts, ended) => createHost(launch, timeouts, ended));
  }

  /** What an editor says of itself; null where it does not start. Its first trial then tries again, and records why. */
  async greet(launch: EditorLaunch, onFailure: Warn = quiet): Promise<EditorInfo | null> {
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
