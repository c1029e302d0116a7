// The curves with their switches, on the overview and on a case's page.
import { range } from '../../src/base/collections.js';
import { panels, type Chart } from '../page/chart.js';
import { html, type Content, type Html } from '../page/html.js';
import { select } from '../page/parts.js';
import { chosenTrials, tagsOf, type Choice } from './choice.js';
import { curveCharts, PAPER_CURVES, paperRows } from './curves.js';
import type { ReportData, ReportTrial } from './data.js';
import { CURVE_LABELS, curvesIn, PROGRESS_LABELS } from './labels.js';
import { robustnessCharts } from './robustness.js';

export const FULL_WIDTH = 1260;
const MOST_ACROSS = 3;

/** Charts in rows, each as wide as the page. */
export function inRows<Spec extends Chart>(charts: readonly Spec[]): Spec[][] {
  const across = Math.min(charts.length, MOST_ACROSS);
  const size = across < MOST_ACROSS ? ([FULL_WIDTH / 2, 340] as const) : undefined;
  return range(Math.ceil(charts.length / across)).map((row) =>
    charts.slice(row * across, (row + 1) * across).map((spec) => ({ ...spec, size })),
  );
}

function curvePictures(data: ReportData, trials: readonly ReportTrial[], choice: Choice): Content {
  const { measure, over: progress } = choice;
  const rows =
    measure === 'paper' ? paperRows(data, trials, progress) : inRows(curveCharts(data, trials, measure, progress));
  const curves = measure === 'paper' ? PAPER_CURVES : [measure];
  const robustness = curves.flatMap((curve) => robustnessCharts(data, trials, curve));
  return [
    panels(measure === 'paper' ? 'Curves' : CURVE_LABELS[measure].label, rows),
    robustness.length > 0 && [
      html`<h2>Robustness to an unsteady hand <small class="muted">with 95% confidence bands over seeds</small></h2>`,
      panels('Robustness', inRows(robustness)),
    ],
  ];
}

function whatIsShown(trials: readonly ReportTrial[]): string {
  const cases = new Set(trials.map((trial) => trial.case)).size;
  const seeds = new Set(trials.map(({ seed }) => seed)).size;
  if (cases === 1 && seeds === 1) return 'Click a point to open its step.';
  const over = cases > 1 ? `${cases} cases` : `${seeds} seeds`;
  return `Means over ${over}, with 95% bands. A point opens its marked or its worst trial.`;
}

/** A switch between all trials and some of them, where there is anything to choose. */
function groupSwitch(part: 'label' | 'tag', all: string, names: readonly string[], choice: Choice): Content {
  const options = [...new Set(names)].map((name) => [name, name] as const);
  return options.length > 0 && select(part, 'of', [['', all], ...options], choice[part]);
}

export function curvesSection(data: ReportData, trials: readonly ReportTrial[], choice: Choice): Html {
  const measures = curvesIn(data).map((curve) => [curve, CURVE_LABELS[curve].title] as const);
  const labels = trials.flatMap((trial) => trial.labels?.map(({ name }) => name) ?? []);
  const shown = chosenTrials(trials, choice);
  return html`<section>
    <div class="controls">
      <h2>Curves</h2>
      ${select('measure', 'Measure', [['paper', 'Overlap, distance, largest error'], ...measures], choice.measure)}
      ${select('over', 'over', Object.entries(PROGRESS_LABELS), choice.over)}
      ${groupSwitch('label', 'the mean over labels', labels, choice)}
      ${trials === data.trials && groupSwitch('tag', 'all cases', trials.flatMap(tagsOf).sort(), choice)}
      <span class="muted">${whatIsShown(shown)}</span>
    </div>
    <div class="curves">${curvePictures(data, shown, choice)}</div>
  </section>`;
}
