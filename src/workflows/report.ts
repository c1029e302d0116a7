import { copyFileSync, existsSync, readFileSync, realpathSync } from 'node:fs';
import { pageFile } from '../../reports/page/page-file.js';
import { collect } from '../../reports/run/collect.js';
import { writeFigures } from '../../reports/run/figures.js';
import { VERDICT_ID } from '../../reports/run/findings.js';
import { writeReport } from '../../reports/run/write.js';
import { onFile } from '../base/files.js';
import { InputError, type Warn } from '../base/input-error.js';
import { reportFile } from '../runs/layout.js';
import { openRun, type Run } from '../runs/open.js';
import { reportOptions, type ReportOptions, type ReportResult } from '../schemas/report.js';
import { planCases } from '../suites/plan.js';

export type { ReportOptions, ReportResult };

function openRuns(folders: readonly string[]): Run[] {
  if (folders.length === 0)
    throw new InputError({ problem: 'there is no run to report on', remedy: 'Name a run folder.' });
  const runs = folders.map(openRun);
  const places = folders.map((folder) => realpathSync(folder));
  const repeated = folders.find((_, at) => places.indexOf(places[at]) < at);
  if (repeated === undefined) return runs;
  throw new InputError({ file: repeated, problem: 'this run is named twice', remedy: 'Name each run once.' });
}

function pageOf({ runs, cases, figures, out }: ReportOptions): string | null {
  if (out !== undefined) return pageFile(out);
  return figures === undefined ? reportFile(runs.length > 1 || cases ? '.' : runs[0]) : null;
}

/** A run folder holds no verdict, so a page that has one could not be made again. */
function setVerdictAside(file: string, warn: Warn): void {
  if (!existsSync(file) || !onFile(file, () => readFileSync(file)).includes(`<section id="${VERDICT_ID}">`)) return;
  const aside = file.replace(/\.html?$/i, '-verdict$&');
  onFile(aside, () => copyFileSync(file, aside));
  warn(`${file} showed a verdict, which the new page lacks. The old one is kept as ${aside}.`);
}

/** Writes the page on one or more runs, or their curves for print. It runs no editor. */
export async function report(given: ReportOptions): Promise<ReportResult> {
  const options = reportOptions.read(given);
  const { figures, over, suite, cases, images, max_size: maxSizeMb, warn = console.warn } = options;
  if (over !== undefined && figures === undefined) {
    throw new InputError({
      problem: '--over sets the x axis of --figures',
      remedy: 'Give --figures too; the page has a switch.',
    });
  }
  const runs = openRuns(options.runs);
  const file = pageOf(options);
  const sources = suite === undefined ? [] : await planCases({ suite, warn });
  if (file !== null) {
    setVerdictAside(file, warn);
    await writeReport(runs, file, { cases, images, maxSizeMb, sources, warn });
  }
  if (figures === undefined) return { report: file, figures: [] };
  const { data, notes } = collect(runs, { cases });
  for (const note of notes) warn(note);
  return { report: file, figures: writeFigures(data, figures, over) };
}
