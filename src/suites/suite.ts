// The keys of a suite file. The library's options and the JSON Schema for text editors come from here too.
import { z } from 'zod';
import { MODULE_ENDING } from '../base/files.js';
import { InputError } from '../base/input-error.js';
import { assumeSchema, casesSchema, labelSchema, labelsSchema, startSchema } from '../cases/schema.js';
import { GESTURES } from '../editing/contract.js';
import { VOLUME_ENDING } from '../formats/endings.js';
import { readYaml } from '../formats/yaml.js';
import { budgetSchema, userSchema, weightsSchema } from '../user/schema.js';
import { timeSchema } from '../user/time.js';
import { VIEWS } from '../volume/view.js';
import { gateSchema, requireSchema } from './gate-keys.js';

const SUITE_FORMAT = 1;
const MAX_STEPS = 10_000;
/** Node's timers reach no further than 24 days. */
const MAX_SECONDS = 1_000_000;

export const optionValue = z.union([z.string(), z.number(), z.boolean()]);
const jaccard = z.number().gt(0).max(1);
const seconds = z.number().gt(0).max(MAX_SECONDS);

const SPECS = "built-in's name, a module's path, exec:COMMAND, nninteractive:URL, monailabel:URL or cvpr2025:COMMAND";

const editorSchema = z.union([
  z.string().min(1).describe(`[NAME=]SPEC, where SPEC is a ${SPECS}`),
  z.strictObject({
    spec: z.string().min(1).describe(`A ${SPECS}`),
    server: z
      .string()
      .min(1)
      .optional()
      .describe("The command that starts the spec's server, which segsim waits for and stops"),
    name: z.string().min(1).optional().describe('Its name in the results; by default the one that it gives itself'),
    options: z.record(z.string(), optionValue).optional().describe("Values for the editor's options"),
    sweep: z
      .record(z.string(), z.array(optionValue).min(1))
      .optional()
      .describe('Lists of values for options; every combination runs as an editor of its own'),
  }),
]);

export const suiteSchema = z
  .strictObject({
    $schema: z.string().describe('Where text editors find the schema of this file'),
    version: z.int().min(1).max(SUITE_FORMAT, 'this suite is for a newer segsim').describe("The suite's format"),
    cases: casesSchema,
    label: labelsSchema.describe("For all cases: a label's number, a segment's name, a list of these, or all"),
    together: z.boolean().describe('For all cases: correct the labels in one trial, as a label map'),
    objects: z.boolean().describe('For all cases: make a case of each connected part of the reference'),
    start: startSchema.describe("For all cases: whether step 0 is the initial mask or the editor's own prediction"),
    seg_label: labelSchema.describe("For all cases: the label in the initial masks, if not the reference's"),
    threshold: z.number().describe('For all cases: in a file of probabilities, foreground is at least this'),
    resample: z.boolean().describe('For all cases: resample a mask on another lattice, by nearest neighbour'),
    assume: assumeSchema.describe('For all cases: the convention to take where a file is ambiguous'),
    editors: z.array(editorSchema).min(1).describe('The editors under test; by default variational'),
    users: z
      .array(userSchema)
      .min(1)
      .describe('The simulated users; by default volume, or else one whose gesture the editors accept'),
    weights: weightsSchema.describe('How the users rate errors and slices'),
    views: z.array(z.enum(VIEWS)).min(1).describe('The views that the users look at; by default all three'),
    first: z.enum(GESTURES).describe('The gesture with which every user opens a trial, on the whole object'),
    seed: z.int().describe('The seed of every trial; by default 0'),
    seeds: z.array(z.int()).min(1).describe('Several seeds, with a trial for each'),
    steps: z.int().min(1).max(MAX_STEPS).describe('The most corrections in a trial; by default 20'),
    max_seconds: budgetSchema.describe("The most seconds that a user spends on a trial, without the editor's time"),
    time: timeSchema.describe("The seconds that the users' actions take"),
    stop_at: jaccard.describe('Stop a trial at this Jaccard index'),
    target: jaccard.describe('The Jaccard index to which steps are counted; by default stop_at, or else 0.87'),
    tolerance: z.number().min(0).describe('The tolerance of nsd in mm; by default 2'),
    timeout: seconds.describe('The seconds that one edit may take; by default 60'),
    open_timeout: seconds.describe('The seconds that an editor may take to start, or to open a case'),
    oracle: z.string().min(1).describe("A learned oracle's model, which accepts or rejects each step"),
    graphic_oracle: z.string().min(1).describe("A graphic oracle's description, which accepts or rejects each step"),
    gate: gateSchema,
    require: requireSchema,
  })
  .partial()
  .describe('A segsim suite: which users correct which cases with which editors');

export type SuiteInput = z.input<typeof suiteSchema>;
export type Suite = z.output<typeof suiteSchema>;
export type EditorEntry = z.output<typeof editorSchema>;

/** What people name in place of a suite, by its ending. */
const MISTAKES: readonly (readonly [ending: RegExp, remedy: string])[] = [
  [/\.(csv|tsv|xlsx?|ods)$/i, 'Name a table of cases in a suite, as in "cases: { table: cases.csv }".'],
  [VOLUME_ENDING, "Give one case's files as --reference, --initial and --image."],
  [
    new RegExp(`\\.(py|sh)$|${MODULE_ENDING.source}`, 'i'),
    "Give an editor as --editor, and put a whole command in quotes: 'exec:python3 tool.py'.",
  ],
];

export function readSuite(file: string): Suite {
  const [, remedy] = MISTAKES.find(([ending]) => ending.test(file)) ?? [];
  if (remedy) throw new InputError({ file, problem: 'this is no suite', remedy });
  return readYaml(file, suiteSchema, 'docs/suites.md lists every key.');
}
