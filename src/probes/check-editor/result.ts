// What check-editor finds, as it returns and prints it.
import { z } from 'zod';
import type { EditorInfo } from '../../editing/host.js';

/** Each check, with what it says of an editor that passes. */
export const CHECKS = {
  protocol: 'answers every request',
  effect: 'corrects the error',
  axes: 'has the axes right',
  intent: 'follows the intent',
  locality: 'leaves distant voxels alone',
  repeatability: 'repeats its results',
  isolation: 'forgets each case',
  spacing: 'shows no sign of a reversed spacing',
  slicewise: "keeps to the prompt's slice",
  box3d: 'takes a box3d in depth',
  mask_replaced: 'takes a replaced mask',
  memory: 'remembers earlier prompts',
  labels: 'edits the right label of a label map',
  channels: 'works with several channels',
  start: 'starts by itself',
} as const;

export type CheckName = keyof typeof CHECKS;

const checkName = z.enum(Object.keys(CHECKS) as CheckName[]);

export const editorCheckSchema = z.object({
  editor: z
    .looseObject({ name: z.string(), version: z.string().nullable(), accepts: z.array(z.string()) })
    .nullable()
    .describe('All that the editor says of itself; null where it did not get that far'),
  passed: z.boolean().describe('False for any fault, and where too little could be checked'),
  faults: z
    .partialRecord(checkName, z.string().nullable())
    .describe('The fault that each check found, or null. A check that was not made is left out'),
  notes: z.array(z.string()).readonly().describe('What could not be checked, and why'),
  log: z.string().describe('What the editor printed last, where it failed'),
});

export interface EditorCheck extends Readonly<Omit<z.output<typeof editorCheckSchema>, 'editor'>> {
  readonly editor: EditorInfo | null;
}
