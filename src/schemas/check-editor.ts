import { z } from 'zod';
import { editorCheckSchema } from '../probes/check-editor/result.js';
import { optionValue, suiteSchema } from '../suites/suite.js';
import { Options, WorkflowSchema, type Given } from './options.js';

export const checkEditorOptions = new Options({
  options: z.record(z.string(), optionValue).optional().describe("Values for the editor's options"),
  timeout: suiteSchema.shape.timeout.describe('The seconds that each answer may take, the first too; by default 120'),
});

export const CHECK_EDITOR = new WorkflowSchema('checkEditor', checkEditorOptions, editorCheckSchema);

export type CheckEditorOptions = Given<typeof checkEditorOptions>;
