import { z } from 'zod';
import { Options, WorkflowSchema, type Given, type Returned } from './options.js';

const language = z.enum(['typescript', 'python']);

export const initOptions = new Options({
  language: language.optional().describe("The editor's language; by default typescript"),
});

const starter = z.object({
  files: z.array(z.string()).describe('The files that were written'),
  editor: z.string().describe("The editor's SPEC, from within the folder"),
});

export const INIT = new WorkflowSchema('init', initOptions, starter);

export type Language = z.output<typeof language>;
export type InitOptions = Given<typeof initOptions>;
export type Starter = Returned<typeof starter>;
