import type { EditorFailure } from './host.js';
import { Log } from './log.js';
import { ProgramFailure } from './program.js';

/** Starts a program under test when one is needed, turns its failures into values, and replaces it after each. */
export class Supervisor<Running extends { stop(): Promise<void> }> {
  readonly log = new Log();
  running: Running | null = null;

  constructor(private readonly start: (log: Log) => Running) {}

  started(): Running {
    return (this.running ??= this.start(this.log));
  }

  async attempt<Value>(action: () => Promise<Value>): Promise<Value | EditorFailure> {
    try {
      return await action();
    } catch (error) {
      await this.stop();
      if (!(error instanceof ProgramFailure)) throw error;
      const { timedOut, message, signal } = error;
      return { failure: timedOut ? 'editor-timeout' : 'editor-failed', message, ...(signal && { signal }) };
    }
  }

  async stop(): Promise<void> {
    const { running } = this;
    this.running = null;
    await running?.stop();
  }
}
