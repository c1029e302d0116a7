// The figures of several runs over the runs, which stand for the versions of an editor.
import { groupBy } from '../../src/base/collections.js';
import { counted } from '../../src/base/text-table.js';
import type { Chart, Point } from '../page/chart-spec.js';
import { panels } from '../page/chart.js';
import { html, type Content } from '../page/html.js';
import { inRows } from './curves-view.js';
import { stepLimit, type ReportData, type ReportTrial } from './data.js';
import { estimateText, type Estimate } from './means.js';
import { estimateFigure, figuresWithin } from './trial-figures.js';

export interface VersionChart extends Chart {
  readonly figure: string;
  readonly series: readonly {
    readonly name: string;
    readonly editor: string;
    readonly user: string;
    readonly points: readonly (Point & Pick<Estimate, 'count'>)[];
  }[];
}

/** The trials on cases that every run has, so that no version is judged on easier ones. */
function sharedTrials({ runs, trials }: ReportData): ReportTrial[] {
  const isShared = (ofCase: ReportTrial[]): boolean => new Set(ofCase.map(({ run }) => run)).size === runs.length;
  return runs.length < 2 ? [] : [...groupBy(trials, (trial) => trial.case).values()].filter(isShared).flat();
}

/** Empty for one run, and for runs that have no case in common. */
export function versionCharts(data: ReportData): VersionChart[] {
  const { runs, users, targetJaccard } = data;
  const trials = sharedTrials(data);
  if (trials.length === 0) return [];
  // Runs of one editor each make one line, whatever each version is called.
  const soleNames =
    runs.every(({ editors }) => editors.length === 1) && new Set(runs.map(({ editors }) => editors[0].name));
  const editorOf = ({ key }: ReportTrial): string => (soleNames ? [...soleNames].join(' / ') : key.editor);
  const lines = [...groupBy(trials, (trial) => JSON.stringify([editorOf(trial), trial.user])).values()];
  return figuresWithin(stepLimit(data, trials), targetJaccard).versions.map((figure) => ({
    figure: figure.key,
    x: { label: 'Run', names: runs.map(({ name }) => name) },
    y: { label: figure.title },
    legend: true,
    series: lines.map((line) => {
      const [editor, { user }] = [editorOf(line[0]), line[0]];
      const name = users.length > 1 ? `${editor}, user ${user}` : editor;
      const points = [...groupBy(line, ({ run }) => run)].map(([run, own]) => {
        const estimate = estimateFigure(own, figure);
        const version = runs[run].editors.find((each) => each.name === own[0].key.editor)?.version;
        const note = `${name}${version ? ` (version ${version})` : ''}: ${estimateText(estimate, figure.digits)}`;
        return { x: run, y: estimate.mean, interval: estimate.interval, count: estimate.count, note };
      });
      return { name, editor, user, points: points.sort((a, b) => a.x - b.x) };
    }),
  }));
}

export function versionsSection(data: ReportData): Content {
  const charts = versionCharts(data);
  if (charts.length === 0) return null;
  const trials = sharedTrials(data);
  const cases = counted(new Set(trials.map((trial) => trial.case)).size, 'case');
  const scope = `the ${cases} and ${counted(stepLimit(data, trials), 'step')} that all runs have`;
  return html`<section id="versions">
    <h2>Over versions <small class="muted">means on ${scope}, with 95% confidence bands</small></h2>
    ${panels('Versions', inRows(charts))}
  </section>`;
}
