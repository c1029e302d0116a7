// A job as it lies on the server. A released format never changes: a later change is a new one, listed in `anyJob`.
import { z } from 'zod';
import * as run1 from '../../runs/stored/format-1.js';
import * as run2 from '../../runs/stored/format-2.js';

const neededFile = z.looseObject({ name: z.string(), hash: z.string() });

const order1 = z.looseObject({
  index: z.int().min(0),
  key: z.looseObject({ case: z.string(), editor: z.string(), user: z.string(), seed: z.int() }),
  user: run1.user,
  options: run1.editor.shape.options,
  settings: run1.settings,
});

const job1 = z.looseObject({
  format: z.literal(1),
  versions: run1.manifest.shape.versions,
  order: order1,
  theCase: run1.caseRecord,
  editor: z.looseObject({
    version: z.string().nullable(),
    scriptHash: z.string().optional(),
    argumentsHash: z.string().optional(),
  }),
  userFile: neededFile.optional(),
  learned: z.union([neededFile, z.literal('paper')]).optional(),
  graphic: neededFile.optional(),
});

/** Its case and its user are those of a run in format 2. */
const job2 = job1.extend({
  format: z.literal(2),
  order: order1.extend({ user: run2.manifest.shape.users.element }),
  theCase: run2.manifest.shape.cases.element,
});

export const anyJob = z.discriminatedUnion('format', [job1, job2]);
