// What `replay` says of a step.
import { z } from 'zod';
import { GESTURES } from '../editing/contract.js';
import { placeSchema } from '../gate/verdict-schema.js';
import { STEP_MEASURES } from '../measures/keys.js';
import { VIEWS } from '../volume/view.js';

const measures = z.record(z.enum(STEP_MEASURES), z.number().nullable());

const action = z.object({
  kind: z.enum(GESTURES),
  intent: z.enum(['add', 'remove']),
  view: z.enum(VIEWS),
  slice: z.int().describe("Along the own axis of the user's file"),
});

export const replaySchema = placeSchema.extend({
  action: action.nullable().describe('What the user did; null where the editor failed outside an edit'),
  history: z
    .array(z.int())
    .readonly()
    .nullable()
    .describe('The earlier steps that the editor was given first; null where no editor ran'),
  before: measures.describe('Of the mask that the editor was given'),
  recorded: measures.nullable().describe("Of the run's result; null for a failure"),
  after: measures.nullable().describe("Of this replay's result; null for a failure"),
  differingVoxels: z.int().nullable().describe('In how many voxels those two differ'),
  failure: z.string().nullable(),
  violation: z
    .object({ present: z.boolean().nullable().describe('Null where that cannot be told'), summary: z.string() })
    .optional()
    .describe('Where an editor answers a violation that metamorph stored: whether it is still there'),
  log: z.string().describe('What the editor printed'),
  folder: z.string(),
  files: z.array(z.string()).readonly().describe('The names of the files that were written to it'),
});

export type Replay = Readonly<z.output<typeof replaySchema>>;
