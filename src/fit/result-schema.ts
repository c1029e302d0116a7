import { z } from 'zod';
import { settingsSchema } from '../user/schema.js';
import { TRAIT_KEYS } from './traits.js';

export const fitResult = z.object({
  user: settingsSchema.describe("The fitted user, as an entry for a suite's users"),
  file: z.string().nullable().describe("The user's file"),
  page: z.string().nullable(),
  recordings: z.object({
    users: z.array(z.string()),
    by_people: z.boolean().describe('All are sittings of `segsim try`, and none is a simulated run'),
    cases: z.int(),
    trials: z.int(),
    actions: z.int(),
    stray_actions: z.int().describe('Those that were near no error, and so say nothing of choices or of the hand'),
  }),
  too_few: z.string().nullable().describe('Why the recordings are too few to trust the fit, if they are'),
  estimates: z.array(
    z.object({
      settings: settingsSchema,
      actions: z.int().describe('How many actions bear on these settings'),
      basis: z.string(),
    }),
  ),
  comparison: z
    .array(
      z.object({
        who: z.string().describe('recorded, fitted, or a named user'),
        traits: z.partialRecord(z.enum(TRAIT_KEYS), z.number()),
      }),
    )
    .describe('On recordings that were left out of the fit. Empty where there is only one'),
});

type ReadOnly<Value> = { readonly [Key in keyof Value]: ReadOnly<Value[Key]> };

export type Fit = ReadOnly<z.output<typeof fitResult>>;
