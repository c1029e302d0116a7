import { z } from 'zod';
import { editorCheckSchema } from '../probes/check-editor/result.js';
import { optionValue, suiteSchema } from '../suites/suite.js';
import { warnOption } from './common.js';
import { Options, WorkflowSchema, type Given } from './options.js';

const names = z
  .array(z.string().min(1))
  .refine((list) => new Set(list).size === list.length, 'a name stands twice')
  .optional();

export const checkEditorOptions = new Options({
  options: z.record(z.string(), optionValue).optional().describe("Values for the editor's options"),
  timeout: suiteSchema.shape.timeout.describe('The seconds that each answer may take, the first too; by default 120'),
  labels: names.describe("Names for the generated case's labels, for a model that knows its structures by name"),
  channels: names.describe('Gives every case channels of these names'),
  prompts_only: z
    .boolean()
    .optional()
    .describe('Check it as a tool that takes no mask. A server or an entry always is'),
  warn: warnOption,
});

export const CHECK_EDITOR = new WorkflowSchema('checkEditor', checkEditorOptions, editorCheckSchema);

export type CheckEditorOptions = Given<typeof checkEditorOptions>;
