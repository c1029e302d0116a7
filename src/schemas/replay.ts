import { z } from 'zod';
import { replaySchema } from '../replay/replay-schema.js';
import { warnOption } from './common.js';
import { Options, WorkflowSchema, type Given } from './options.js';
import { suiteShape } from './suite-options.js';

const text = z.string().optional();

export const replayOptions = new Options(
  {
    run: z.string().describe('A run folder or a baseline'),
    step: z.number().describe("The step, from 1; 0 is the editor's own prediction"),
    out: z.string().describe('A new or empty folder, or that of an earlier replay'),
    case: text.describe("The trial's case, where the run has several"),
    user: text.describe("The trial's user, where the run has several"),
    seed: z.int().optional().describe("The trial's seed, where the run has several"),
    trial_editor: text.describe("The name of the trial's editor, where the run has several"),
    editor: text.describe('The editor that answers the step. Without one the recorded answer is given'),
    editor_dir: text.describe("The folder from which the editor's path or command starts"),
    options: suiteShape.options.describe('They override the recorded options'),
    drop_options: z.array(z.string()).optional().describe('Recorded options that the editor is not given'),
    history: z.array(z.int()).optional().describe('The earlier steps that the editor is given first; by default all'),
    shrink: z.boolean().optional().describe('Find the fewest earlier steps that lead to the same fault'),
    debug: z
      .boolean()
      .optional()
      .describe("Give an exec: editor no time-out, and this process's terminal for a debugger"),
    suite: text.describe('A suite that says where the inputs are, if they have moved'),
    warn: warnOption,
  },
  { trialEditor: 'trial_editor', editorDir: 'editor_dir', dropOptions: 'drop_options' },
);

export const REPLAY = new WorkflowSchema('replay', replayOptions, replaySchema);

export type ReplayOptions = Given<typeof replayOptions>;
