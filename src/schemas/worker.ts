import { z } from 'zod';
import type { Progress } from '../execution/run-writer.js';
import { callback, poolShape, warnOption } from './common.js';
import { Options, WorkflowSchema, type Given, type Returned } from './options.js';

export const workerOptions = new Options(
  {
    queue: z.string().describe('The URL of a Redis or Valkey server'),
    editors: z.array(z.string()).describe('Each as [NAME=]SPEC. No other editor is ever run'),
    allow: z
      .array(z.string())
      .optional()
      .describe("The users' modules and scripts, and the oracles, that runs may use. No other is ever loaded"),
    idle: z
      .number()
      .min(0)
      .optional()
      .describe('Ends after so many seconds without a trial. By default only the signal ends it'),
    open_timeout: z
      .number()
      .gt(0)
      .optional()
      .describe("The seconds that an editor may take to start at first; by default 600. In trials, the run's hold"),
    ...poolShape,
    warn: warnOption,
    onReady: callback<(editors: readonly string[]) => void>().describe('Called once it takes trials of these editors'),
    onTrial: callback<(trial: Progress['trial']) => void>().describe('Called after each trial'),
  },
  { openTimeout: 'open_timeout' },
);

const workDone = z
  .object({
    editors: z.array(z.string()).describe('Those that it served'),
    trials: z.int().describe('How many it finished'),
    failures: z.int().describe('In how many of them the editor failed or ran out of time'),
  })
  .describe('What --json prints when the worker ends. The function returns nothing, and reports through its callbacks');

export const WORKER = new WorkflowSchema('worker', workerOptions, workDone);

export type WorkerOptions = Given<typeof workerOptions>;
export type WorkDone = Returned<typeof workDone>;
