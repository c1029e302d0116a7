// A model's file, in each version that segsim has written. A released version's schema never changes, so it spells out
// its names. Runs store a hash of the model as it is read, so an older one must not gain or reorder keys here.
import { z } from 'zod';
import { list } from '../../formats/read-only-list.js';
import { readText, writeWhole } from '../../base/files.js';
import { InputError, messageOf } from '../../base/input-error.js';
import { assumeSchema } from '../../cases/schema.js';
import { branchesOf, type Branch } from './rule-text.js';
import type { Rule } from './rules.js';

const FORMAT = 'segsim-oracle';
const MAX_MODEL_MB = 32;

const count = z.int().nonnegative();
const positive = z.number().positive();

const rules = list(
  z.object({
    when: list(z.object({ attribute: z.string(), is: z.enum(['<=', '>', '>=']), value: z.number() })),
    label: count.describe('The class, as its place in classes'),
    counts: list(count).describe('The training rows that it decided, by their true class'),
  }),
);

const masks1 = z.object({
  label: z.union([z.number(), z.string()]).optional(),
  threshold: z.number().optional(),
  resample: z.boolean().optional(),
});

const training1 = z.object({
  rows: count,
  cases: count.describe('The cases or groups, each of which stays in one fold'),
  minLeaf: count,
  select: z.enum(['none', 'cfs', 'wrapper']),
  seed: z.number(),
  attributes: list(z.string()),
  accuracy: z.number().describe('On the training rows'),
});

const version1 = z.object({
  learner: z.enum(['c45', 'part', 'ripper', 'cart']),
  classes: list(z.string()),
  rules: rules.describe('In order; the first that fits decides. A tree is the list of its leaves'),
  measures: z
    .object({ odetExponent: positive, odetScaleMm: positive.optional() })
    .describe('The settings with which the measures were taken'),
  masks: masks1.optional(),
  doubts: list(z.string()).describe('Reasons not to rely on the model, which are repeated wherever it is used'),
  training: training1.optional(),
  validation: z
    .object({
      accuracy: z.number(),
      auc: z.number().describe('The ROC area; with more than two classes, their mean, weighted by their rows'),
      kappa: z.number(),
      confusion: list(list(count)).describe('Predictions by true class, then by predicted class'),
      roc: list(list(z.tuple([z.number(), z.number()]).readonly())).describe('For each class against the rest'),
    })
    .optional(),
});

export const abstentionSchema = z.object({
  precision: z.number().describe('The share of verdicts that are to be right'),
  cutoffs: list(z.number().nullable()).describe('For each class, the least probability that is trusted; null for none'),
  spared: z.number().describe('The share of the rows that got a verdict in validation'),
  right: z.number().nullable().describe('The share of those verdicts that were right'),
});

export const agreementSchema = z.object({
  pairs: count.describe('How often two verdicts on one mask were compared'),
  agreement: z.number().describe('The share of those pairs that agree'),
  kappa: z.number().nullable().describe('The agreement beyond chance; null where all verdicts are the same'),
});

/** Version 2 only adds keys, none of which has a default, so a model of version 1 is one of version 2 as it stands. */
export const modelSchema = version1.extend({
  learner: z.enum(['c45', 'part', 'ripper', 'cart', 'forest']),
  masks: masks1
    .extend({ assume: assumeSchema.optional() })
    .optional()
    .describe('How the training masks were read. Absent where that is not known, as with a table'),
  training: training1.extend({ grouped: z.boolean().optional().describe('Whether rows had groups') }).optional(),
  trees: list(rules).optional().describe("A forest's trees, in place of rules"),
  precision: z.number().optional().describe('The precision by which it abstains, unless another is asked for'),
  abstention: list(abstentionSchema).optional().describe('A row for each precision, in steps of 0.01'),
  reviewers: agreementSchema.optional().describe("How far the ledger's reviewers agreed with each other"),
});

const VERSIONS: readonly z.ZodType<Model>[] = [version1, modelSchema];

export type Model = z.output<typeof modelSchema>;
export type Abstention = z.output<typeof abstentionSchema>;
export type Agreement = z.output<typeof agreementSchema>;

/** A forest's file would be mostly blanks if it were indented. */
export function writeModel(file: string, model: Model): void {
  const stored = { format: FORMAT, version: VERSIONS.length, ...model };
  writeWhole(file, `${JSON.stringify(stored, null, model.trees ? 0 : 2)}\n`);
}

export function readModelFile(file: string): Model {
  const damaged = (detail: string): InputError =>
    new InputError({
      file,
      problem: `this is not a model, or a damaged one (${detail})`,
      remedy: 'Make one with "segsim oracle train".',
    });
  const text = readText(file, MAX_MODEL_MB);
  let stored: unknown;
  try {
    stored = JSON.parse(text);
  } catch (error) {
    throw damaged(messageOf(error));
  }
  const version = z.object({ format: z.literal(FORMAT), version: z.int().min(1) }).safeParse(stored).data?.version;
  if (version === undefined) throw damaged(`it does not state the format "${FORMAT}" and its version`);
  if (version > VERSIONS.length) {
    const problem = `the model has format version ${version}, and this segsim reads up to ${VERSIONS.length}`;
    throw new InputError({ file, problem, remedy: 'Update segsim.' });
  }
  const { data: model, error } = VERSIONS[version - 1].safeParse(stored);
  if (!model) throw damaged(`${error.issues[0].path.join('.')}: ${error.issues[0].message}`);
  if (!fitsItsClasses(model)) throw damaged('its counts do not fit its classes');
  if (!decidesEveryRow(model)) throw damaged('its rules leave some values undecided');
  return model;
}

function fitsItsClasses({ classes, rules, trees = [], validation, abstention = [] }: Model): boolean {
  const all = [...rules, ...trees.flat()];
  const byClass = [
    ...(validation ? [validation.roc, validation.confusion, ...validation.confusion] : []),
    ...all.map(({ counts }) => counts),
    ...abstention.map(({ cutoffs }) => cutoffs),
  ];
  return all.every(({ label }) => label < classes.length) && byClass.every(({ length }) => length === classes.length);
}

function decidesEveryRow({ rules, trees }: Model): boolean {
  const isWhole = (forks: readonly Branch[]): boolean => {
    const [low, high] = ['<=', '>'].map((is) => forks.find(({ condition }) => condition.is === is)?.condition);
    const meet = low !== undefined && low.attribute === high?.attribute && low.value === high.value;
    return meet && forks.every((branch) => 'leaf' in branch || isWhole(branch.forks));
  };
  const isWholeTree = (leaves: readonly Rule[]): boolean =>
    (leaves.length === 1 && leaves[0].when.length === 0) || isWhole(branchesOf(leaves));
  if (trees) return trees.length > 0 && trees.every(isWholeTree);
  return rules.at(-1)?.when.length === 0 || isWholeTree(rules);
}
