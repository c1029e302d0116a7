// What check-editor finds, as it returns and prints it.
import { z } from 'zod';
import type { EditorInfo } from '../../editing/host.js';

const checkName = z.enum(['protocol', 'effect', 'axes', 'spacing', 'intent', 'locality', 'repeatability', 'isolation']);

export const editorCheckSchema = z.object({
  editor: z
    .looseObject({ name: z.string(), version: z.string().nullable(), accepts: z.array(z.string()) })
    .nullable()
    .describe('All that the editor says of itself; null where it did not get that far'),
  passed: z.boolean(),
  faults: z
    .partialRecord(checkName, z.string().nullable())
    .describe('The fault that each check found, or null. A check that was not made is left out'),
  log: z.string().describe('What the editor printed last, where it failed'),
});

export type CheckName = z.output<typeof checkName>;

export interface EditorCheck extends Readonly<Omit<z.output<typeof editorCheckSchema>, 'editor'>> {
  readonly editor: EditorInfo | null;
}
