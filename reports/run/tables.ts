// The report's tables of editors, and of one case's trials.
import type { PartialMean } from '../../src/base/summary-statistics.js';
import { formatNumber } from '../../src/base/text-table.js';
import { CLINICAL_STEPS, SETBACK_MARGINS, type Summary } from '../../src/runs/figures.js';
import { lineStyle } from '../page/chart-keys.js';
import { html, type Content, type Html } from '../page/html.js';
import { badge, table, type Column } from '../page/parts.js';
import { svg } from '../page/svg.js';
import { finalStep, longestLimit, stepLimit, valueOf, type Curve, type ReportData, type ReportTrial } from './data.js';
import { CURVE_LABELS, percent, STOP_LABELS } from './labels.js';
import { harmLink, stepLink } from './links.js';

export const SETBACK_HELP = `Steps that lost over ${SETBACK_MARGINS.jaccard} of overlap, or added over ${SETBACK_MARGINS.hausdorff} mm to the Hausdorff distance`;

/** An editor's name behind a sample of its line. */
export function editorKey({ editors }: ReportData, editor: string): Html {
  const line = svg('path', { d: 'M0 5h22', ...lineStyle(editors.indexOf(editor)) });
  return html`<span class="editor">${svg('svg', { width: 22, height: 10 }, line)}${editor}</span>`;
}

export const setbackSteps = ({ setbacks }: ReportTrial): number[] => [...new Set(setbacks.map(({ step }) => step))];

/** Where all runs end at that step or before it, the column for the end says the same. */
const showsEarlyColumn = (data: ReportData, trials: readonly ReportTrial[]): boolean =>
  longestLimit(data, trials) > CLINICAL_STEPS;

function meanColumn(title: string, digits: number, meanOf: (row: Summary) => PartialMean | undefined): Column<Summary> {
  const cell = (row: Summary): Content => {
    const { mean, missing = 0 } = meanOf(row) ?? {};
    return [missing > 0 && html`<small class="muted">(${missing} empty)</small> `, formatNumber(mean, digits)];
  };
  return { title, value: (row) => meanOf(row)?.mean, cell };
}

/** Among equals, the editor with more misses, and then with more failures, comes later. */
function stepsColumn(title: string, cap: number, goal: 'steps_to_target' | 'steps_to_acceptance'): Column<Summary> {
  const missed = (row: Summary): number => row[goal]?.missing ?? row.trials;
  return {
    title,
    help: `The mean over all trials, where one that does not get there counts as ${cap} steps`,
    value: (row) => row[`${goal}_capped`],
    tie: (row) => (missed(row) + row.failures / (row.trials + 1)) / row.trials,
    cell: (row) => [
      row[goal] && html`<small class="muted">(${row.trials - missed(row)}/${row.trials} reached)</small> `,
      formatNumber(row[`${goal}_capped`], 1),
    ],
  };
}

const secondsColumn = (goal: 'target' | 'acceptance'): Column<Summary> => ({
  title: `Seconds to ${goal === 'target' ? 'the target' : goal}`,
  help: "The user's time by the time model, where a miss counts as the longest trial of that user",
  value: (row) => row[`seconds_to_${goal}_capped`],
  tie: (row) => (row[`seconds_to_${goal}`]?.missing ?? 0) / row.trials,
});

function worstStepLink(trials: readonly ReportTrial[]): Content {
  const [trial] = trials.filter(({ worst }) => worst).sort((a, b) => Number(b.worst?.harm) - Number(a.worst?.harm));
  const help = `Open step ${trial?.worst?.step} of ${trial?.case}`;
  return trial?.worst && html`<a href="${harmLink(trial, trial.worst.step)}" title="${help}">open</a>`;
}

export function editorsTable(data: ReportData, summary: readonly Summary[]): Html {
  const trialsOf = ({ editor, user }: Summary): ReportTrial[] =>
    data.trials.filter((trial) => trial.editor === editor && trial.user === user);
  const early = (row: Summary): PartialMean | undefined =>
    stepLimit(data, trialsOf(row)) >= CLINICAL_STEPS ? row.at_5.jaccard : undefined;
  const hasOracle = summary.some((row) => row.steps_to_acceptance);
  const cap = longestLimit(data, data.trials);
  const columns: (Column<Summary> | false)[] = [
    { title: 'Editor', cell: ({ editor }) => editorKey(data, editor) },
    { title: 'User', cell: ({ user }) => user },
    {
      title: 'Trials',
      value: ({ trials }) => trials,
      cell: ({ trials, failures }) => [failures > 0 && badge('fail', `${failures} failed`), ' ', trials],
    },
    meanColumn('Jaccard at the start', 3, ({ start }) => start.jaccard),
    showsEarlyColumn(data, data.trials) && meanColumn(`after ${CLINICAL_STEPS} steps`, 3, early),
    meanColumn('at the end', 3, ({ final }) => final.jaccard),
    meanColumn('Dice at the end', 3, ({ final }) => final.dice),
    meanColumn('Hausdorff at the end (mm)', 2, ({ final }) => final.hausdorff),
    stepsColumn(`Steps to ${percent(data.targetJaccard)} (a miss is ${cap})`, cap, 'steps_to_target'),
    secondsColumn('target'),
    hasOracle && stepsColumn('Steps to acceptance', cap, 'steps_to_acceptance'),
    hasOracle && secondsColumn('acceptance'),
    { title: 'Setbacks', help: SETBACK_HELP, value: (row) => row.setbacks.count },
    { title: 'Worst step', cell: (row) => worstStepLink(trialsOf(row)) },
    { title: 'Time per edit (ms)', help: 'The median', value: ({ editor_ms }) => editor_ms },
  ];
  return table(columns, summary);
}

export function trialsTable(data: ReportData, trials: readonly ReportTrial[]): Html {
  const at = (title: string, curve: Curve, step: number): Column<ReportTrial> => ({
    title,
    digits: CURVE_LABELS[curve].digits,
    value: (trial) => (step !== Infinity && step > stepLimit(data, [trial]) ? null : valueOf(trial, curve, step)),
  });
  const harmful = (trial: ReportTrial, step: number): Html => html`<a href="${harmLink(trial, step)}">${step}</a> `;
  const columns: (Column<ReportTrial> | false)[] = [
    { title: 'Editor', cell: (trial) => html`<a href="${stepLink(trial, 1)}">${editorKey(data, trial.editor)}</a>` },
    { title: 'User', cell: ({ user }) => user },
    trials.some(({ seed }) => seed !== 0) && { title: 'Seed', value: ({ seed }) => seed },
    showsEarlyColumn(data, trials) && at(`Jaccard after ${CLINICAL_STEPS} steps`, 'jaccard', CLINICAL_STEPS),
    at('Jaccard at the end', 'jaccard', Infinity),
    at('Dice at the end', 'dice', Infinity),
    at('Hausdorff at the end (mm)', 'hausdorff', Infinity),
    { title: `Steps to ${percent(data.targetJaccard)}`, value: ({ stepsToTarget }) => stepsToTarget },
    { title: 'Setbacks at step', cell: (trial) => setbackSteps(trial).map((step) => harmful(trial, step)) },
    {
      title: 'Worst step',
      help: 'The step that lost most or, where none lost anything, gained least',
      value: ({ worst }) => worst?.step,
      cell: (trial) => trial.worst && harmful(trial, trial.worst.step),
    },
    {
      title: 'Ended because',
      cell: (trial) => {
        const reason = trial.failure === null ? STOP_LABELS[trial.stop] : badge('fail', STOP_LABELS[trial.stop]);
        return html`<a href="${stepLink(trial, finalStep(trial))}" title="${trial.failure}">${reason}</a>`;
      },
    },
  ];
  return table(columns, trials);
}
