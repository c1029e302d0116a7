// A run's result for the terminal.
import type { PartialMean } from '../src/base/summary-statistics.js';
import { counted, formatNumber, textTable } from '../src/base/text-table.js';
import { withLogTail } from '../src/editing/log.js';
import { CHALLENGE_CLICKS } from '../src/runs/click-figures.js';
import { CLINICAL_STEPS, type Summary, type TrialFigures } from '../src/runs/figures.js';
import type { RunSettings } from '../src/runs/manifest.js';
import type { TrialKey } from '../src/runs/trial-record.js';

const MOST_FAILURES = 10;

type Limits = Pick<RunSettings, 'steps' | 'targetJaccard'>;

const meanText = ({ mean, missing }: PartialMean, digits: number): string =>
  formatNumber(mean, digits) + (missing > 0 ? ` (${missing} empty)` : '');

const reachedText = ({ trials }: Summary, steps?: PartialMean): string =>
  steps ? `${trials - steps.missing}/${trials}` : '';

export function summaryText(summary: readonly Summary[], { steps, targetJaccard }: RunSettings): string {
  const early = steps > CLINICAL_STEPS;
  const hasOracle = summary.some((row) => row.steps_to_acceptance);
  const columns: [shown: boolean, title: string, cellOf: (row: Summary) => string][] = [
    [true, 'editor', (row) => row.editor],
    [true, 'user', (row) => row.user],
    [true, 'trials', (row) => String(row.trials) + (row.failures > 0 ? ` (${row.failures} failed)` : '')],
    [true, 'jaccard@0', (row) => formatNumber(row.start.jaccard.mean, 3)],
    [early, `@${CLINICAL_STEPS}`, (row) => formatNumber(row.at_5.jaccard.mean, 3)],
    [true, `@${steps}`, (row) => formatNumber(row.final.jaccard.mean, 3)],
    [true, 'auc', (row) => formatNumber(row.auc.jaccard.mean, 3)],
    [true, `dice@${steps}`, (row) => formatNumber(row.final.dice.mean, 3)],
    [true, `hausdorff@${steps}`, (row) => meanText(row.final.hausdorff, 2)],
    [true, `reached ${targetJaccard}`, (row) => reachedText(row, row.steps_to_target)],
    [true, 'steps', (row) => formatNumber(row.steps_to_target_capped, 1)],
    [true, 'seconds', (row) => formatNumber(row.seconds_to_target_capped, 0)],
    [hasOracle, 'accepted', (row) => reachedText(row, row.steps_to_acceptance)],
    [hasOracle, 'steps', (row) => formatNumber(row.steps_to_acceptance_capped, 1)],
    [hasOracle, 'seconds', (row) => formatNumber(row.seconds_to_acceptance_capped, 0)],
    [true, 'setbacks', (row) => String(row.setbacks.count)],
    [summary.some((row) => row.effort.stroke_mm > 0), 'mm drawn', (row) => formatNumber(row.effort.stroke_mm, 0)],
    [true, 'ms/edit', (row) => formatNumber(row.editor_ms, 0)],
  ];
  const shown = columns.filter(([isShown]) => isShown);
  const table = textTable(
    shown.map(([, title]) => title),
    summary.map((row) => shown.map(([, , cellOf]) => cellOf(row))),
    2,
  );
  const terms = [
    "@N: after N steps. auc: jaccard's mean over the steps. setbacks: steps that did clear harm.",
    `steps, seconds: what the user needs to reach a jaccard of ${targetJaccard}${hasOracle ? ', or acceptance' : ''}; a miss counts as ${counted(steps, 'step')} and as the longest trial.`,
  ];
  return `${table}\n(${terms.join('\n ')})`;
}

/** NoC and the challenge's scores, for the users who click, and a note on their cap and scale. */
export function clickTable(
  summary: readonly Summary[],
  { steps, targetJaccard }: Limits,
): { header: string[]; rows: string[][]; note: string } {
  const scores = ['dice_auc', 'nsd_auc', 'dice_final', 'nsd_final'] as const;
  const rows = summary.flatMap(({ editor, user, clicks }) => {
    if (!clicks) return [];
    return [
      [editor, user, formatNumber(clicks.noc.mean, 2), ...scores.map((key) => formatNumber(clicks[key].mean, 3))],
    ];
  });
  const titles = [`NoC@${targetJaccard}`, 'dice auc', 'nsd auc', `dice@${CHALLENGE_CLICKS}`, `nsd@${CHALLENGE_CLICKS}`];
  const note =
    `NoC: clicks to a Jaccard index of ${targetJaccard}, capped at ${steps}, which a miss counts as. ` +
    `auc: the area under clicks (or rounds) 1 to ${CHALLENGE_CLICKS}, from 0 to ${CHALLENGE_CLICKS - 1}.`;
  return { header: ['editor', 'user', ...titles], rows, note };
}

/** Empty where no user clicks. */
export function clicksText(summary: readonly Summary[], settings: Limits): string {
  const { header, rows, note } = clickTable(summary, settings);
  return rows.length > 0 ? `${textTable(header, rows, 2)}\n(${note})` : '';
}

/** The trials that an editor ended, each with its reason, and the first with its log's tail. Empty where there is none. */
export function failuresText(trials: readonly TrialFigures[], logOf: (key: TrialKey) => string): string {
  const failed = trials.filter(({ failure }) => failure !== null);
  if (failed.length === 0) return '';
  const lines = failed.slice(0, MOST_FAILURES).map((trial, index) => {
    const reason = withLogTail(`${trial.failure?.replaceAll('\n', '\n    ')}`, index === 0 ? logOf(trial) : '');
    return `  ${trial.case}, editor ${trial.editor}, user ${trial.user}, seed ${trial.seed}: ${trial.stop}: ${reason}`;
  });
  const rest = failed.length > MOST_FAILURES ? [`  … and ${failed.length - MOST_FAILURES} more.`] : [];
  return [
    `${counted(failed.length, 'trial')} failed; the logs are in the run folder, under trials/.`,
    ...lines,
    ...rest,
  ].join('\n');
}
