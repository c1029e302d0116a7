// A lane does one job at a time, with editor processes of its own: on this thread, or on another.
import { Worker } from 'node:worker_threads';
import { InputError, type InputProblem } from '../base/input-error.js';
import { packageFile } from '../base/package.js';
import type { Timeouts } from '../editing/host.js';
import type { Hosts } from '../editing/hosts.js';
import { explainThreadError } from './thread-error.js';

/** What is done for each job. Its arguments and result travel between threads, so they are plain data. */
export interface Work<Shared, Task, Result> {
  readonly perform: (shared: Shared, task: Task, hosts: Hosts) => Promise<Result>;
  /** The built file that exports `perform` under the function's own name, such as `dist/src/simulation/x.js`. */
  readonly file: string;
}

export interface Lane<Shared, Task, Result> {
  perform(shared: Shared, task: Task): Promise<Result>;
  /** Ends its editors, and with them the job in hand. */
  stop(): Promise<void>;
}

export interface ThreadSetup {
  readonly file: string;
  readonly name: string;
  readonly timeouts: Timeouts;
}

/** `shared` is left out where it is that of the job before. Null asks the thread to end. */
export type ThreadRequest = { readonly shared?: unknown; readonly task: unknown } | null;

export type ThreadAnswer<Result> = { result: Result } | { problems: readonly InputProblem[] } | { error: unknown };

const STOP_MS = 700;

export const ownLane = <Shared, Task, Result>(
  work: Work<Shared, Task, Result>,
  hosts: Hosts,
): Lane<Shared, Task, Result> => ({
  perform: (shared, task) => work.perform(shared, task, hosts),
  stop: () => hosts.stop(),
});

export function threadLane<Shared, Task, Result>(
  work: Work<Shared, Task, Result>,
  { timeouts, warn }: Hosts,
): Lane<Shared, Task, Result> {
  const workerData: ThreadSetup = { file: packageFile(work.file), name: work.perform.name, timeouts };
  // Flags that suit the calling program, such as --input-type, would keep the thread from starting.
  const thread = new Worker(packageFile('dist/src/pool/lane-thread.js'), { workerData, execArgv: [] });
  const send = (request: ThreadRequest): void => thread.postMessage(request);
  let receive: (answer: ThreadAnswer<Result>) => void = () => {};
  let death: { error: unknown } | undefined;
  let sent: Shared | undefined;

  thread.on('message', (message: ThreadAnswer<Result> | { warning: string }) =>
    'warning' in message ? warn(message.warning) : receive(message),
  );
  thread.on('error', (error) => (death = { error: explainThreadError(error) }));
  const ended = new Promise<void>((resolve) =>
    thread.once('exit', (code) => {
      receive((death ??= { error: new Error(`A thread ended with code ${code} before its job was done.`) }));
      resolve();
    }),
  );

  return {
    async perform(shared, task) {
      send(shared === sent ? { task } : { shared, task });
      sent = shared;
      const answer = death ?? (await new Promise<ThreadAnswer<Result>>((resolve) => (receive = resolve)));
      if ('result' in answer) return answer.result;
      throw 'problems' in answer ? new InputError(answer.problems) : answer.error;
    },
    async stop() {
      send(null);
      // A thread in a long step does not read its messages. Its editors end with it.
      const late = setTimeout(() => void thread.terminate(), STOP_MS);
      await ended;
      clearTimeout(late);
    },
  };
}
