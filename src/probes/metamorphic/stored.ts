// results.json of a metamorphic test. This schema is that of format 1, and never changes.
import { z } from 'zod';
import { list } from '../../formats/read-only-list.js';
import { writeStored } from '../stored-json.js';

const RESULTS_FORMAT = 1;

const family = z.enum(['exact', 'image', 'object']);

const counts = z.object({
  cases: z.int(),
  violations: z.int(),
  makeMs: z.number().describe('The time taken to make the cases'),
  checkMs: z.number().describe('The time taken to have them answered and judged, without reducing violations'),
});

const relationCounts = counts.extend({ name: z.string(), family });

const familyCounts = counts.extend({
  family,
  alone: list(z.string()).describe("What no other family found: an editor's sources, or a classifier's confusions"),
});

const programCounts = z.object({
  name: z.string(),
  relations: list(relationCounts),
  families: list(familyCounts),
  composite: counts,
});

const remark = z.object({ program: z.string(), source: z.string(), message: z.string() });

const savedViolation = z.object({
  program: z.string(),
  source: z.string(),
  relation: z.string(),
  family,
  firstChange: z.string().describe('The change that showed it first'),
  change: z.string().describe('The mildest change that still shows it'),
  summary: z.string(),
  folder: z.string(),
  replay: z.string().describe('The command that says whether it is still there'),
});

export const resultsSchema = z.object({
  verdict: z
    .enum(['pass', 'fail', 'unsure'])
    .describe('fail for any violation or failure; unsure where a program met no follow-up case, or changed nothing'),
  relations: list(relationCounts).describe('Summed over the programs'),
  programs: list(programCounts),
  violations: list(savedViolation),
  failures: list(remark).describe('On an unchanged input, the program crashed, hung or broke its protocol'),
  notes: list(remark).describe('Sources that test little or nothing, such as a misread picture or a refused edit'),
  folder: z.string(),
  report: z.string(),
});

type Results = Readonly<z.output<typeof resultsSchema>>;

export type Counts = Readonly<z.output<typeof counts>>;
export type RelationCounts = Readonly<z.output<typeof relationCounts>>;
export type FamilyCounts = Readonly<z.output<typeof familyCounts>>;
export type ProgramCounts = Readonly<z.output<typeof programCounts>>;
/** Something that happened to an unchanged input. */
export type Remark = Readonly<z.output<typeof remark>>;
export type SavedViolation = Readonly<z.output<typeof savedViolation>>;
export type Outcome = Omit<Results, 'folder' | 'report'>;

export const writeResults = (file: string, results: Results): void => writeStored(file, RESULTS_FORMAT, results);
