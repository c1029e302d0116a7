import { z } from 'zod';
import { PROGRESSES } from '../../reports/run/data.js';
import { imagesOption, warnOption } from './common.js';
import { Options, WorkflowSchema, type Given, type Returned } from './options.js';

export const reportOptions = new Options(
  {
    runs: z.array(z.string()).describe('Run folders or baselines'),
    out: z
      .string()
      .optional()
      .describe("An HTML file, or a folder. By default the run's folder; for several runs or a part of one, this one"),
    cases: z.array(z.string()).optional().describe('The cases to report on; by default all'),
    editors: z.array(z.string()).optional().describe('The editors to report on; by default all'),
    images: imagesOption,
    max_size: z.number().gt(0).optional().describe('In MB: masks and images are added up to this size; by default 24'),
    suite: z.string().optional().describe('A suite that says where the inputs are, if they have moved'),
    figures: z
      .string()
      .optional()
      .describe('A folder for the curves as SVG and CSV. With it, a page is written only where out is given'),
    over: z.enum(PROGRESSES).optional().describe("The figures' x axis; by default the step"),
    steps: z
      .union([z.int().min(1), z.tuple([z.int().min(0), z.int().min(1)])])
      .optional()
      .describe('The last step that the figures show, or their first and last'),
    table: z
      .string()
      .optional()
      .describe(
        'A .csv, .md or .tex file for the summary with intervals. With it, a page is written only where out is given',
      ),
    warn: warnOption,
  },
  { maxSizeMb: 'max_size' },
);

const reportResult = z.object({
  report: z.string().nullable().describe('The page, where one was written'),
  figures: z.array(z.string()).describe('The SVG and CSV files that were written'),
  table: z.string().optional().describe('The table, where one was written'),
});

export const REPORT = new WorkflowSchema('report', reportOptions, reportResult);

export type ReportOptions = Given<typeof reportOptions>;
export type ReportResult = Returned<typeof reportResult>;
