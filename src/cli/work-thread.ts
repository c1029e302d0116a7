// A command that runs trials does its work on a thread of its own. The main thread only prints and waits for signals,
// so that it answers Ctrl-C however long a step takes, and also where a user's module never returns.
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, Worker, workerData } from 'node:worker_threads';
import { packageFile } from '../base/package.js';
import { explainThreadError } from '../pool/thread-error.js';
import { EXIT } from './output.js';

export const SIGNALS = ['SIGINT', 'SIGTERM'] as const;
export const FAREWELL = 'Interrupted.';

/** Interrupted work is ended once it has been silent for this long, or has taken that long to clear up. */
const SILENCE_MS = 700;
export const GRACE_MS = 3000;
/** A thread cannot be ended within native code, such as the packing of a large trial. */
const TERMINATION_MS = 500;

const STREAMS = ['stdout', 'stderr'] as const;
type StreamName = (typeof STREAMS)[number];
type Terminals = Record<StreamName, Pick<NodeJS.WriteStream, 'isTTY' | 'columns'>>;

/** What the work's thread sends. Anything shows that it is not stuck. */
interface Report {
  readonly print?: readonly [StreamName, string | Uint8Array];
  /** What to say if it has to be ended. */
  readonly farewell?: string;
}

const report = (message: Report): void => parentPort?.postMessage(message);

/** Runs this process's command line again on a thread, and gives its exit code. */
export function superviseWork(): Promise<number> {
  const terminals = Object.fromEntries(
    STREAMS.map((name) => [name, { isTTY: process[name].isTTY, columns: process[name].columns }]),
  );
  const thread = new Worker(packageFile('dist/src/cli/main.js'), {
    argv: process.argv.slice(2),
    workerData: terminals,
  });
  let [farewell, silence] = [FAREWELL, undefined as NodeJS.Timeout | undefined];

  async function end(signal: NodeJS.Signals): Promise<void> {
    thread.removeAllListeners();
    for (const name of SIGNALS) process.off(name, interrupt);
    console.error(farewell);
    // Editors end with this process in any case.
    if (await Promise.race([thread.terminate().then(() => true), sleep(TERMINATION_MS)]))
      process.exit(EXIT.interrupted);
    process.kill(process.pid, signal);
  }
  function interrupt(signal: NodeJS.Signals): void {
    if (silence) return void end(signal);
    thread.postMessage('interrupt');
    silence = setTimeout(end, SILENCE_MS, signal).unref();
    setTimeout(end, GRACE_MS, signal).unref();
  }
  for (const name of SIGNALS) process.on(name, interrupt);

  thread.on('message', (message: Report) => {
    silence?.refresh();
    farewell = message.farewell ?? farewell;
    if (message.print) process[message.print[0]].write(message.print[1]);
  });
  return new Promise((resolve, reject) =>
    thread.on('exit', resolve).on('error', (error) => reject(explainThreadError(error))),
  );
}

/** On the work's thread: prints through the main thread, in order, and as if on its terminal. */
export function printThroughMainThread(): void {
  for (const name of STREAMS) {
    function write(text: string | Uint8Array, ...rest: unknown[]): boolean {
      report({ print: [name, text] });
      for (const callback of rest) if (typeof callback === 'function') queueMicrotask(() => callback());
      return true;
    }
    Object.assign(process[name], (workerData as Terminals)[name], { write });
  }
}

/** On the work's thread: calls `interrupt` when the main thread gets a signal. */
export function onInterruption(interrupt: () => void, farewell: string): void {
  report({ farewell });
  parentPort?.once('message', () => {
    report({});
    setInterval(() => report({}), SILENCE_MS / 5).unref();
    interrupt();
  });
  parentPort?.unref();
}
