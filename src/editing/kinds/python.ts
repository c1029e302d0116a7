// `python:NAME`: an editor object that lives in the Python program which called segsim. src/python relays its messages.
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { BroadcastChannel, getEnvironmentData, setEnvironmentData } from 'node:worker_threads';
import { InputError } from '../../base/input-error.js';
import { execDriver } from '../exec-driver.js';
import type { EditorKind } from '../kind.js';
import { privateFolder } from '../process-group.js';
import { ProgramFailure, type Message } from '../program.js';
import type { Log } from '../log.js';

export const PYTHON = 'python:';

/** Any thread may run the editor, and only the main one can reach Python, so requests travel on this channel. */
const REQUESTS = 'segsim python editors';

export interface PythonLaunch {
  readonly kind: 'python';
  readonly spec: string;
  /** The file in which the editor is defined, where there is one. */
  readonly script: string | null;
}

/** Each `connection` stands for what would be a process of an `exec:` editor. A null `request` ends it. */
export interface PythonRequest {
  readonly spec: string;
  readonly connection: string;
  readonly request: Message | null;
}

export interface PythonAnswer {
  readonly answer: Message;
  readonly log?: string;
}

/** Makes editors known by their SPECs, and passes their requests to `ask` for as long as this process lives. */
export function offerEditors(
  scripts: Readonly<Record<string, string | null>>,
  ask: (request: PythonRequest) => Promise<PythonAnswer>,
): void {
  setEnvironmentData(REQUESTS, scripts);
  new BroadcastChannel(REQUESTS).onmessage = async (event) => {
    const { data } = event as { data: PythonRequest };
    const answer = await ask(data);
    const answers = new BroadcastChannel(data.connection);
    answers.postMessage(answer);
    answers.close();
  };
}

/** There is no time-out, since nothing here could stop the caller's own code. */
function connect(spec: string, log: Log): Parameters<typeof execDriver>[0] {
  const [connection, folder] = [randomUUID(), privateFolder()];
  const answers = new BroadcastChannel(connection);
  function send(request: Message | null): void {
    const requests = new BroadcastChannel(REQUESTS);
    requests.postMessage({ spec, connection, request } satisfies PythonRequest);
    requests.close();
  }
  return {
    folder,
    async ask(request) {
      const answered = await new Promise<PythonAnswer>((resolve) => {
        answers.onmessage = (event) => resolve((event as { data: PythonAnswer }).data);
        send(request);
      });
      log.add(answered.log ?? '');
      if (answered.answer.type !== 'error') return answered.answer;
      throw new ProgramFailure(`the editor failed in "${request.type}": ${String(answered.answer.message)}`);
    },
    async stop() {
      send(null);
      answers.close();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

export const pythonKind: EditorKind<PythonLaunch> = {
  resolve(spec) {
    if (!spec.startsWith(PYTHON)) return null;
    const scripts = (getEnvironmentData(REQUESTS) ?? {}) as Record<string, string | null>;
    if (Object.hasOwn(scripts, spec)) return { kind: 'python', spec, script: scripts[spec] };
    const remedy = 'Give that object as editor= to segsim.run or segsim.replay in Python, or give exec:COMMAND here.';
    throw new InputError({ problem: `"${spec}" stands for an editor object in a Python program`, remedy });
  },
  start: ({ spec }, timeouts, log) => execDriver(connect(spec, log), timeouts),
  defaultJobs: 1,
  describe: ({ spec }) => spec,
  script: ({ script }) => script ?? undefined,
};
