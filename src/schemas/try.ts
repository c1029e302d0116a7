import { z } from 'zod';
import { callback, imagesOption } from './common.js';
import { Options, WorkflowSchema, type Given } from './options.js';
import { RUN } from './run.js';
import { suiteShape } from './suite-options.js';

/** A suite's users, and all that steers or judges them, mean nothing where a person draws. */
const { shape: keysOfSuite } = z.object(suiteShape).pick({
  ...({
    suite: true,
    cases: true,
    label: true,
    seg_label: true,
    threshold: true,
    resample: true,
    assume: true,
  } as const),
  ...({ together: true, objects: true, start: true, editors: true, options: true, seed: true, warn: true } as const),
  ...({
    target: true,
    tolerance: true,
    timeout: true,
    open_timeout: true,
    oracle: true,
    graphic_oracle: true,
  } as const),
});

export const tryOptions = new Options({
  ...keysOfSuite,
  steps: suiteShape.steps.describe("The most strokes on one case; by default the suite's steps, or else 50"),
  name: z.string().trim().min(1).max(100).optional().describe("The person's name in the results; by default person"),
  show_reference: z
    .boolean()
    .optional()
    .describe('Show the reference and Dice. By default neither reaches the browser'),
  out: z
    .string()
    .optional()
    .describe('The run folder, new or to go on in; by default one under segsim-runs, named after the inputs'),
  regressions: z
    .string()
    .optional()
    .describe('The suite to which strokes that went wrong are added; by default regressions.yaml'),
  port: z.int().min(0).max(65535).optional().describe('On 127.0.0.1; by default any free one'),
  images: imagesOption,
  onReady: callback<(sitting: { readonly url: string; readonly folder: string }) => void>().describe(
    'Called once the page is served',
  ),
  signal: z
    .custom<AbortSignal>((value) => value instanceof AbortSignal, 'expected an AbortSignal')
    .optional()
    .describe('Ends the sitting. Its report is then written, and its result returned'),
});

export const TRY = new WorkflowSchema('tryEditor', tryOptions, RUN.result);

export type TryOptions = Given<typeof tryOptions>;
