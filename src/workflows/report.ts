import { realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { pageFile } from '../../reports/page/page-file.js';
import { collect } from '../../reports/run/collect.js';
import { writeFigures, type FigureOptions } from '../../reports/run/figures.js';
import { removeImagesAside, setVerdictAside } from '../../reports/run/old-verdict.js';
import { tableFormat } from '../../reports/run/paper-table.js';
import { writeReport, type ReportOptions as PageOptions } from '../../reports/run/write.js';
import { writeWhole } from '../base/files.js';
import { InputError, type Warn } from '../base/input-error.js';
import { readStoredVerdict } from '../gate/stored-verdict.js';
import { labelsFile, reportFile, stepsFile } from '../runs/layout.js';
import { openRun, type Run } from '../runs/open.js';
import type { Read } from '../schemas/options.js';
import { reportOptions, type ReportOptions, type ReportResult } from '../schemas/report.js';
import { planCases } from '../suites/plan.js';

function openRuns(folders: readonly string[]): Run[] {
  if (folders.length === 0)
    throw new InputError({ problem: 'there is no run to report on', remedy: 'Name a run folder.' });
  const runs = folders.map(openRun);
  const places = folders.map((folder) => realpathSync(folder));
  const repeated = folders.find((_, at) => places.indexOf(places[at]) < at);
  if (repeated === undefined) return runs;
  throw new InputError({ file: repeated, problem: 'this run is named twice', remedy: 'Name each run once.' });
}

function requireNoRunFile(file: string, runs: readonly Run[]): void {
  const own = runs.flatMap(({ folder }) => [stepsFile, labelsFile].map((fileOf) => resolve(fileOf(folder))));
  if (!own.includes(resolve(file))) return;
  throw new InputError({ file, problem: "this is one of the run's own tables", remedy: 'Choose another name.' });
}

/** Only the page on one whole run replaces that run's own. */
function pageOf({ runs, cases, editors, figures, table, out }: ReportOptions): string | null {
  if (out !== undefined) return pageFile(out);
  if (figures !== undefined || table !== undefined) return null;
  return reportFile(runs.length > 1 || cases || editors ? '.' : runs[0]);
}

function figureOptionsOf({ figures, over, steps }: ReportOptions, runs: readonly Run[]): FigureOptions {
  if (figures === undefined && (over ?? steps) !== undefined) {
    const problem = over ? '--over sets the x axis of --figures' : '--steps sets the range of --figures';
    throw new InputError({ problem, remedy: 'Give --figures too; the page has switches and a zoom.' });
  }
  if (steps === undefined) return { over };
  const [first, last] = typeof steps === 'number' ? [0, steps] : steps;
  const limit = Math.max(...runs.map(({ manifest }) => manifest.settings.steps));
  if (first < Math.min(last, limit)) return { over, steps: [first, last] };
  const remedy = `Give two rising steps from 0 to ${limit}.`;
  throw new InputError({ problem: `there is no curve from step ${first} to step ${last}`, remedy });
}

/** A single run's stored verdict, and the runs that its page shows: the baseline too, where that is still the same. */
function judged(runs: readonly Run[], warn: Warn): PageOptions & { runs: readonly Run[] } {
  const stored = runs.length === 1 ? readStoredVerdict(runs[0].folder) : null;
  if (!stored) return { runs };
  const { verdict, baseline, suite, answers } = stored;
  if (baseline !== null) {
    const base = openRun(relative('.', baseline) || '.');
    return { runs: [base, ...runs], names: ['base', 'new'], verdict, suite, answers };
  }
  if (verdict.effects.length > 0)
    warn('the baseline has gone or changed since the verdict, so the page shows the new run alone.');
  return { runs, verdict };
}

async function writePage(named: readonly Run[], file: string, options: Read<typeof reportOptions>): Promise<void> {
  const { suite, cases, editors, images, max_size: maxSizeMb, warn = console.warn } = options;
  const sources = suite === undefined ? [] : await planCases({ suite, warn });
  const { runs, ...judgement } = judged(named, warn);
  if (!judgement.verdict) setVerdictAside(file, warn);
  if (images === false) removeImagesAside(file, warn);
  await writeReport(runs, file, { ...judgement, cases, editors, images, maxSizeMb, sources, warn });
}

/** Writes the page on one or more runs, or their curves and their summary for print. It runs no editor. */
export async function report(given: ReportOptions): Promise<ReportResult> {
  const options = reportOptions.read(given);
  const { figures, table, cases, editors, warn = console.warn } = options;
  const runs = openRuns(options.runs);
  const [page, figureOptions] = [pageOf(options), figureOptionsOf(options, runs)];
  const paper = table === undefined ? null : { file: table, textOf: tableFormat(table) };
  if (table !== undefined) requireNoRunFile(table, runs);
  if (page !== null) await writePage(runs, page, options);
  if (figures === undefined && paper === null) return { report: page, figures: [] };
  const { data, notes } = collect(runs, { cases, editors });
  for (const note of notes) warn(note);
  if (paper) writeWhole(paper.file, paper.textOf(data));
  const written = figures === undefined ? [] : writeFigures(data, figures, figureOptions);
  return { report: page, figures: written, ...(paper && { table: paper.file }) };
}
