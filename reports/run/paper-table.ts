// The summary as a table for a paper, with intervals: CSV, Markdown or LaTeX.
import { extname } from 'node:path';
import { groupBy } from '../../src/base/collections.js';
import { InputError } from '../../src/base/input-error.js';
import { counted, formatNumber } from '../../src/base/text-table.js';
import { csvText } from '../../src/formats/table.js';
import { longestLimit, stepLimit, type ReportData, type ReportTrial } from './data.js';
import { percent } from './labels.js';
import { rounded, type Estimate } from './means.js';
import { estimateFigure, figuresWithin, type Figure } from './trial-figures.js';

interface Row extends Pick<ReportTrial, 'editor' | 'user'> {
  readonly counts: Readonly<Record<'cases' | 'trials' | 'failures' | 'reached', number>>;
  /** One for each figure. */
  readonly estimates: readonly Estimate[];
}

interface PaperTable {
  readonly figures: readonly Figure[];
  readonly rows: readonly Row[];
  readonly steps: number;
  readonly caption: string;
}

function samplesText({ cases }: ReportData, rows: readonly Row[]): string {
  if (rows.some(({ counts }) => counts.cases < cases.length)) {
    return `each row's own cases, which differ between rows (${rows.map(({ counts }) => counts.cases).join(', ')} cases)`;
  }
  return cases.length === 1 && rows[0].counts.trials > 1 ? 'the seeds of one case' : counted(cases.length, 'case');
}

function tableOf(data: ReportData): PaperTable {
  const steps = stepLimit(data, data.trials);
  const figures = figuresWithin(steps, data.targetJaccard).table;
  const rows = [...groupBy(data.trials, ({ editor, user }) => JSON.stringify([editor, user])).values()].map((own) => {
    const counts = {
      cases: new Set(own.map((trial) => trial.case)).size,
      trials: own.length,
      failures: own.filter(({ failure }) => failure !== null).length,
      reached: own.filter(({ stepsToTarget }) => stepsToTarget !== null && stepsToTarget <= steps).length,
    };
    const estimates = figures.map((figure) => estimateFigure(own, figure));
    return { editor: own[0].editor, user: own[0].user, counts, estimates };
  });
  const failing = rows.filter(({ counts }) => counts.failures > 0);
  const lacking = rows.some(({ estimates }) => estimates.some(({ count }) => count < estimates[0].count));
  const hasIntervals = rows.some(({ estimates }) => estimates[0].interval);
  const caption = [
    `Means over ${samplesText(data, rows)}${hasIntervals ? ", with Student's 95% intervals" : ''}.`,
    longestLimit(data, data.trials) > steps && `Only the ${counted(steps, 'step')} that all runs have count.`,
    `A trial that does not reach a Jaccard index of ${percent(data.targetJaccard)} counts as ${counted(steps, 'step')}.`,
    lacking && 'An empty mask has no distance, and is left out of that mean.',
    ...failing.map(
      ({ editor, user, counts }) =>
        `${counted(counts.failures, 'trial')} of ${editor} with user ${user} failed, and each keeps its last mask.`,
    ),
  ];
  return { figures, rows, steps, caption: caption.filter(Boolean).join(' ') };
}

function csvOf({ figures, rows, steps }: PaperTable): string {
  const names = figures.flatMap(({ key }) => [key, `${key}_low`, `${key}_high`, `${key}_n`]);
  const lines = rows.map(({ editor, user, counts, estimates }) => [
    ...[editor, user, steps, ...Object.values(counts)],
    ...estimates.flatMap(({ mean, interval, count }) => [mean, interval?.[0], interval?.[1], count].map(rounded)),
  ]);
  return csvText([['editor', 'user', 'steps', ...Object.keys(rows[0].counts), ...names], ...lines]);
}

/** The titles, and for each row its cells as a value and an interval. */
function cellsOf({ figures, rows }: PaperTable): { titles: string[]; lines: (readonly [string, string])[][] } {
  const lines = rows.map(({ editor, user, counts, estimates }) => [
    ...[editor, user].map((name) => [name, ''] as const),
    ...estimates.map(({ mean, interval }, at) => {
      const text = (value: number | null): string => formatNumber(value, figures[at].digits);
      return [text(mean), interval ? `[${interval.map(text).join(', ')}]` : ''] as const;
    }),
    [`${counts.reached}/${counts.trials}`, ''] as const,
  ]);
  return { titles: ['Editor', 'User', ...figures.map(({ title }) => title), 'Reached'], lines };
}

const oneLine = (text: string): string => text.replace(/\p{Cc}/gu, ' ');

function markdownOf(table: PaperTable): string {
  const escaped = (text: string): string => oneLine(text).replace(/[\\`*_[\]<>|&~$]/g, '\\$&');
  const { titles, lines } = cellsOf(table);
  const rows = [
    titles.map(escaped),
    titles.map((_, at) => (at < 2 ? '---' : '---:')),
    ...lines.map((cells) => cells.map(([value, interval]) => `${escaped(value)} ${interval}`.trim())),
  ];
  return `${rows.map((cells) => `| ${cells.join(' | ')} |\n`).join('')}\n${escaped(table.caption)}\n`;
}

const LATEX_SIGNS: Readonly<Record<string, string | undefined>> = {
  '\\': '\\textbackslash{}',
  '^': '\\textasciicircum{}',
  '~': '\\textasciitilde{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  '[': '{[}',
  '*': '{*}',
  '–': '--',
};

/** Each interval stands below its value, and each title on two lines, so that the table fits a page's width. */
function latexOf(table: PaperTable): string {
  const escaped = (text: string): string =>
    oneLine(text).replace(/[\\^~<>|[*–#$%&_{}]/g, (sign) => LATEX_SIGNS[sign] ?? `\\${sign}`);
  const { titles, lines } = cellsOf(table);
  const row = (cells: readonly string[]): string => `${cells.join(' & ')} \\\\`;
  const words = titles.map((title) => escaped(title).split(' '));
  const body = lines.flatMap((cells) => [
    row(cells.map(([value]) => escaped(value))),
    ...(cells.some(([, interval]) => interval)
      ? [row(cells.map(([, interval]) => interval && `{\\tiny ${interval}}`))]
      : []),
  ]);
  return [
    '% Needs \\usepackage{booktabs}.',
    '\\begin{table*}',
    `\\caption{${escaped(table.caption)}}`,
    '\\centering\\scriptsize\\setlength{\\tabcolsep}{3pt}',
    `\\begin{tabular}{ll${'c'.repeat(titles.length - 2)}}`,
    '\\toprule',
    row(words.map(([first]) => first)),
    row(words.map(([, ...rest]) => rest.join(' '))),
    '\\midrule',
    ...body,
    '\\bottomrule',
    '\\end{tabular}',
    '\\end{table*}\n',
  ].join('\n');
}

const FORMATS = new Map([
  ['.csv', csvOf],
  ['.md', markdownOf],
  ['.tex', latexOf],
]);

/** What makes the table's text in the format that a file's ending names. */
export function tableFormat(file: string): (data: ReportData) => string {
  const format = FORMATS.get(extname(file).toLowerCase());
  if (format) return (data) => format(tableOf(data));
  const remedy = 'End its name in .csv, in .md for Markdown, or in .tex for LaTeX.';
  throw new InputError({ file, problem: 'the ending names no format for a table', remedy });
}
