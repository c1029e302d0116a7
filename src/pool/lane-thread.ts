// The script of a lane's thread.
import { pathToFileURL } from 'node:url';
import { parentPort, workerData } from 'node:worker_threads';
import { explainFileError } from '../base/files.js';
import { InputError } from '../base/input-error.js';
import { Hosts } from '../editing/hosts.js';
import type { ThreadAnswer, ThreadRequest, ThreadSetup, Work } from './lanes.js';

const { file, name, timeouts } = workerData as ThreadSetup;
const perform: Work<unknown, unknown, unknown>['perform'] = (await import(pathToFileURL(file).href))[name];
const hosts = new Hosts(timeouts, (warning) => parentPort?.postMessage({ warning }));
let shared: unknown;

async function answerTo(task: unknown): Promise<ThreadAnswer<unknown>> {
  try {
    return { result: await perform(shared, task, hosts) };
  } catch (thrown) {
    const error = explainFileError(thrown);
    return error instanceof InputError ? { problems: error.problems } : { error };
  }
}

parentPort?.on('message', async (request: ThreadRequest) => {
  if (request === null) {
    await hosts.stop();
    process.exit();
  }
  if ('shared' in request) shared = request.shared;
  parentPort?.postMessage(await answerTo(request.task));
});
