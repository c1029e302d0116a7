import { z } from 'zod';
import { warnOption } from './common.js';
import { Options, WorkflowSchema, type Given, type Returned } from './options.js';
import { placeSchema } from './verdict.js';

export const exportOptions = new Options(
  {
    run: z.string().describe('A run folder or a baseline'),
    out: z.string().describe('The file to write. Its ending sets the format: .nii.gz, .nii or .nrrd'),
    case: z.string().optional().describe('The case, where the run has several'),
    trial_editor: z.string().optional().describe("The editor's name in the run, where it has several"),
    user: z.string().optional().describe('The user, where the run has several'),
    seed: z.int().optional().describe('The seed, where the run has several'),
    step: z.number().optional().describe('0 is the initial mask; by default the last step'),
    suite: z.string().optional().describe("A suite that says where a baseline's inputs are, if they have moved"),
    warn: warnOption,
  },
  { trialEditor: 'trial_editor' },
);

const exportResult = placeSchema.extend({
  file: z.string(),
  voxels: z.int().describe('How many voxels of the file have a label'),
});

export const EXPORT_MASK = new WorkflowSchema('exportMask', exportOptions, exportResult);

export type ExportOptions = Given<typeof exportOptions>;
export type ExportResult = Returned<typeof exportResult>;
