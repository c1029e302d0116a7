// The process that the Python package starts. It reads calls from stdin and answers on stdout, a JSON object a line.
// Its one argument, if any, is a folder for its temporary files. python/segsim/_engine.py is the other side.
import { rmSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { explainFileError } from '../base/files.js';
import { InputError } from '../base/input-error.js';
import { errorJson } from '../cli/refusal.js';
import type { PythonAnswer } from '../editing/kinds/python.js';
import { CALLS, type Caller } from './calls.js';

/** How long interrupted work has to clear up. Editors end with this process in any case. */
const GRACE_MS = 1000;

const scratch = process.argv.at(2);
if (scratch) process.env.TMPDIR = process.env.TEMP = scratch;

// What a user's own module prints must not get between the answers.
const write = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);
process.stdout.on('error', () => {});
const send = (message: object): void => void write(`${JSON.stringify(message)}\n`);

const interruption = new AbortController();
/** Python answers its editors' requests in the order in which they were sent. */
const awaitingAnswers: ((answer: PythonAnswer) => void)[] = [];
let latestCall = Promise.resolve();

async function perform(name: keyof typeof CALLS, given: never[]): Promise<void> {
  const warnings: string[] = [];
  const caller: Caller = {
    signal: interruption.signal,
    warn: (message) => warnings.push(message),
    askEditor: (request) =>
      new Promise((resolve) => {
        awaitingAnswers.push(resolve);
        send(request);
      }),
  };
  try {
    send({ result: await (CALLS[name] as (caller: Caller, ...given: never[]) => unknown)(caller, ...given), warnings });
  } catch (thrown) {
    const error = explainFileError(thrown);
    if (error instanceof InputError) send({ ...errorJson(error), warnings });
    else if (!interruption.signal.aborted) throw error;
  }
}

function end(): void {
  interruption.abort();
  setTimeout(process.exit, GRACE_MS);
  void latestCall.then(() => process.exit());
}

process.on('exit', () => {
  // Python reads the arrays of a replay before it closes our input.
  if (scratch) rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
});

createInterface({ input: process.stdin })
  .on('line', (line) => {
    // Python may have been interrupted in the middle of a line.
    if (!line.endsWith('}')) return;
    const message = JSON.parse(line);
    if ('end' in message) end();
    else if ('call' in message) latestCall = perform(message.call, message.arguments);
    else awaitingAnswers.shift()?.(message);
  })
  .on('close', end);
