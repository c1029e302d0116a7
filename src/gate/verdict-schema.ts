// What the gate says of a run. `--json` prints it, and the types of verdict.ts come from here.
import { z } from 'zod';

export const CHECKS = [
  'failure',
  'missing',
  'spike',
  'lockstep',
  'drift',
  'oracle',
  'speed',
  'requirement',
  'harm',
  'collateral',
  'expect',
] as const;

const check = z.enum(CHECKS);
const outcome = z.enum(['pass', 'fail', 'unsure']);
const value = z.number().nullable();
const name = z.string().nullable();

export const placeSchema = z
  .object({ case: z.string(), editor: z.string(), user: z.string(), seed: z.int(), step: z.int() })
  .describe('One step of one trial');

const groupShape = {
  by: name.describe('The tag that makes the group, or "label" for a label of a label map'),
  group: name.describe("The tag's value, or the label's name; null for all cases"),
};

export const findingSchema = z
  .object({
    id: z.string().describe('The same in every run that has this finding; --accept takes it'),
    check,
    case: name,
    editor: name,
    user: name,
    seed: z.int().nullable(),
    step: z.int().nullable(),
    ...groupShape,
    measure: name,
    base: value.describe("The base's value; for a requirement, its limit"),
    new: value,
    outcome: outcome.describe('What it does to the verdict. An improvement has pass'),
    message: z.string().describe('What happened, with its values but without its place'),
    example: placeSchema.nullable().describe('The step that shows it best: its own, or the worst of all cases'),
    replay: name.describe('The command that repeats that step'),
  })
  .describe('One difference that matters. A finding over all cases has null for what it lacks');

export const effectSchema = z
  .object({
    editor: z.string(),
    measure: z.string().describe('A gated figure; docs/gate-reference.md lists them'),
    ...groupShape,
    cases: z.int().describe('How many cases have this figure in both versions'),
    base: z.number().describe('The mean over cases'),
    new: z.number(),
    difference: z.number().describe('New minus base'),
    low: value.describe("The ends of the difference's interval; null for a single case"),
    high: value,
    outcome: z.enum(['better', 'worse', 'level']),
  })
  .describe('How one gated figure changed, over all cases or in one group');

export const verdictSchema = z.object({
  verdict: outcome.describe('unsure is no verdict: a person has to look'),
  summary: z.string().describe('The verdict in one plain sentence'),
  effects: z.array(effectSchema).describe('Empty where the run was compared with no other'),
  findings: z.array(findingSchema).describe('What failed or needs a look, failures first'),
  accepted: z
    .array(findingSchema.extend({ reason: z.string() }))
    .describe('Findings that the baseline records as accepted, and that have not grown'),
  improvements: z.array(findingSchema),
  notes: z.array(z.string()).describe('What is worth knowing but decides nothing, such as new cases'),
  checks: z.array(check).describe('The checks that ran'),
  cases: z.array(z.string()).describe('The cases that they judged'),
});
