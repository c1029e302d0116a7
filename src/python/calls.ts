// What Python may call. Each workflow checks its own options, and is loaded only when it is needed.
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError, type Warn } from '../base/input-error.js';
import type { PythonAnswer, PythonRequest } from '../editing/kinds/python.js';
import type { MeasureOptions } from '../schemas/measure.js';
import type { ReplayOptions } from '../schemas/replay.js';
import type { RunOptions } from '../schemas/run.js';
import type { TestOptions } from '../schemas/gate.js';
import { addUser, nextMove } from './users.js';

export interface Caller {
  readonly signal: AbortSignal;
  readonly warn: Warn;
  askEditor(request: PythonRequest): Promise<PythonAnswer>;
}

/** The file of each of the caller's editor objects, by its SPEC. */
type Scripts = Readonly<Record<string, string | null>>;

async function withEditors<Options>(
  { signal, warn, askEditor }: Caller,
  options: Options,
  scripts: Scripts,
): Promise<Options> {
  (await import('../editing/kinds/python.js')).offerEditors(scripts, askEditor);
  return { ...options, signal, warn };
}

async function run(caller: Caller, options: RunOptions, scripts: Scripts): Promise<object> {
  if (options.queue !== undefined && Object.keys(scripts).length > 0) {
    const remedy = 'Give the editor as exec:COMMAND, and start the workers with it.';
    throw new InputError({ problem: "a queue's workers cannot reach an editor object", remedy });
  }
  const result = await (await import('../workflows/run.js')).run(await withEditors(caller, options, scripts));
  const { failuresText, summaryText } = await import('../../reports/run-text.js');
  const { verdictText } = await import('../../reports/verdict-text.js');
  const { openRun } = await import('../runs/open.js');
  const parts = [
    summaryText(result.summary, result.settings),
    failuresText(result.trials, (key) => openRun(result.folder).trial(key)?.failure?.log ?? ''),
    result.requirements && verdictText(result.requirements),
  ];
  return { result, text: [...parts.filter(Boolean), `Report: ${result.report}`].join('\n\n') };
}

async function test(caller: Caller, options: TestOptions, scripts: Scripts): Promise<object> {
  const { testSuite } = await import('../workflows/test.js');
  const { verdictText } = await import('../../reports/verdict-text.js');
  const { withPythonReplays } = await import('./findings.js');
  const result = withPythonReplays(await testSuite(await withEditors(caller, options, scripts)));
  return { result, text: verdictText(result) };
}

/** The step's arrays are left in the temporary folder, in the axes that an editor sees. */
async function replay(caller: Caller, options: ReplayOptions, scripts: Scripts): Promise<object> {
  if (options.debug) {
    const remedy = 'Give the editor as an object, in which breakpoint() works, or use the command `segsim replay`.';
    throw new InputError({ problem: 'debug needs a terminal of its own', remedy });
  }
  const { replayStep } = await import('../workflows/replay.js');
  const { replayText } = await import('../../reports/replay-text.js');
  const { writeRawNrrd } = await import('../formats/exchange.js');
  await withEditors(caller, {}, scripts);
  const out = options.out ?? join(tmpdir(), 'replay');
  const { result: whole, theCase, masks, edit } = await replayStep({ ...options, out, warn: caller.warn });
  const result = options.out === undefined ? { ...whole, folder: null, files: [] } : whole;
  const arrays: Record<string, string> = {};
  for (const [name, volume] of Object.entries({ ...masks, image: theCase.image })) {
    if (volume) writeRawNrrd((arrays[name] = join(tmpdir(), `${name}.nrrd`)), volume, theCase.grid);
  }
  const { size, spacingMm: spacing } = theCase.grid;
  const lines = replayText(whole, options.shrink ?? false).split('\n');
  // The last line names the files.
  const text = (options.out === undefined ? lines.slice(0, -1) : lines).join('\n');
  return { result, text, arrays, size, spacing, edit };
}

/** `names` holds what to call each file that stands for an array. */
async function measure(
  { warn }: Caller,
  segmentation: string,
  reference: string,
  options: MeasureOptions,
  folder: string,
  names: Readonly<Record<string, string>>,
): Promise<object> {
  const named = (text: string): string =>
    Object.entries(names).reduce((said, [file, name]) => said.replaceAll(file, name), text);
  process.chdir(folder);
  const workflow = await import('../workflows/measure.js');
  return workflow
    .measure(segmentation, reference, { ...options, warn: (message) => warn(named(message)) })
    .catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
      throw new InputError(
        error.problems.map(({ file, problem, remedy }) => ({
          file: file && named(file),
          problem: named(problem),
          remedy,
        })),
      );
    });
}

export const CALLS = { run, test, replay, measure, addUser, nextMove };
