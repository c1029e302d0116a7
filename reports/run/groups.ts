// Results by label and by tag.
import { groupBy } from '../../src/base/collections.js';
import { formatNumber } from '../../src/base/text-table.js';
import { panels, type Chart } from '../page/chart.js';
import { html, type Content, type Html } from '../page/html.js';
import { table, type Column } from '../page/parts.js';
import { sparkline } from './cases-table.js';
import { chosenTrials, leadingCurve, tagsOf, type Choice } from './choice.js';
import { curveCharts } from './curves.js';
import { inRows } from './curves-view.js';
import { isLabelColumn, type Curve, type ReportData, type ReportTrial } from './data.js';
import { badness, CURVE_LABELS, titleFor } from './labels.js';
import { estimateAt, meanAt, samplesOf } from './means.js';

/** More lines than this cannot be told apart. */
const MOST_LINES = 9;

interface Group {
  readonly name: string;
  readonly trials: readonly ReportTrial[];
}

function worstFirst(groups: Iterable<readonly [string, ReportTrial[]]>, curve: Curve): Group[] {
  return [...groups]
    .map(([name, trials]) => ({ name, trials, end: badness(curve, meanAt(trials, curve, Infinity)) }))
    .sort((a, b) => b.end - a.end);
}

/** A group's name is a button that shows its own curves. */
function groupTable(data: ReportData, part: 'label' | 'tag', groups: readonly Group[], curve: Curve): Html {
  const { digits } = CURVE_LABELS[curve];
  const ofEditor = ({ trials }: Group, editor: string): ReportTrial[] =>
    trials.filter((trial) => trial.editor === editor);
  const endColumn = (editor: string): Column<Group> => ({
    title: `At the end: ${editor}`,
    value: (group) => meanAt(ofEditor(group, editor), curve, Infinity),
    cell: (group) => {
      const { mean, interval } = estimateAt(samplesOf(ofEditor(group, editor), 'cases'), curve, Infinity);
      const ends = interval?.map((end) => formatNumber(end, digits)).join(' to ');
      return [ends && html`<small class="muted">(${ends})</small> `, formatNumber(mean, digits)];
    },
  });
  const columns: (Column<Group> | false)[] = [
    {
      title: part === 'label' ? 'Label' : 'Tag',
      cell: ({ name }) => html`<button class="link" data-choice="${part}" value="${name}">${name}</button>`,
    },
    { title: 'Cases', value: ({ trials }) => new Set(trials.map((trial) => trial.case)).size },
    { title: 'Course', cell: ({ trials }) => sparkline(data, trials, curve) },
    { title: 'At the start', digits, value: ({ trials }) => meanAt(trials, curve, 0) },
    ...data.editors.map(endColumn),
    part === 'label' && {
      title: 'Lost to other labels (mm³)',
      help: 'Right voxels of this label that edits of other labels made wrong, as the mean of a trial',
      value: ({ trials }) => meanAt(trials, 'collateral_mm3', Infinity),
    },
  ];
  return table(columns, groups);
}

const heading = (title: string, curve: Curve): Html =>
  html`<h2>
    ${title}
    <small class="muted">${CURVE_LABELS[curve].title}, worst first; in brackets, 95% intervals over cases</small>
  </h2>`;

/** A chart for each editor and user, with a line for each of the labels that end worst. */
function labelCharts(data: ReportData, groups: readonly Group[], curve: Curve, { over }: Choice): Chart[] {
  const byLabel = groups
    .slice(0, MOST_LINES)
    .map(({ name, trials }) => ({ name, charts: curveCharts(data, trials, curve, over) }));
  const lines = byLabel.flatMap(({ name, charts }, look) =>
    charts.flatMap((spec) =>
      spec.series.map(({ name: editor, points }) => {
        const named = points.map((point) => ({
          ...point,
          interval: undefined,
          note: name + point.note?.slice(editor.length),
        }));
        return { spec, title: `${editor}, user ${spec.user}`, line: { name, look, points: named } };
      }),
    ),
  );
  return [...groupBy(lines, ({ title }) => title)].map(([title, own]) => ({
    ...own[0].spec,
    title,
    series: own.map(({ line }) => line),
  }));
}

export function labelsSection(data: ReportData, trials: readonly ReportTrial[], choice: Choice): Content {
  const curve = isLabelColumn(leadingCurve(choice)) ? leadingCurve(choice) : 'jaccard';
  const ofLabels = chosenTrials(trials, { tag: choice.tag, label: '' }).flatMap((trial) =>
    (trial.labels ?? []).map((course) => ({ ...trial, course })),
  );
  const groups = worstFirst(
    groupBy(ofLabels, ({ course }) => course.name),
    curve,
  );
  if (groups.length === 0) return null;
  const rest = `The charts have the ${MOST_LINES} labels that end worst. Click a name for that label's curves.`;
  return html`<section>
    ${heading('By label', curve)} ${groups.length > MOST_LINES && html`<p class="muted">${rest}</p>`}
    ${panels('Labels', inRows(labelCharts(data, groups, curve, choice)))} ${groupTable(data, 'label', groups, curve)}
  </section>`;
}

export function tagsSection(data: ReportData, choice: Choice): Content {
  const curve = leadingCurve(choice);
  const trials = chosenTrials(data.trials, { tag: '', label: choice.label });
  const tagged = trials.flatMap((trial) =>
    Object.keys(trial.tags ?? {}).map((tag, at) => ({ tag, name: tagsOf(trial)[at], trial })),
  );
  const groups = [...groupBy(tagged, ({ tag }) => tag).values()].flatMap((ofTag) => {
    const byValue = [...groupBy(ofTag, ({ name }) => name)];
    return worstFirst(
      byValue.map(([name, own]) => [name, own.map(({ trial }) => trial)]),
      curve,
    );
  });
  return (
    groups.length > 0 &&
    html`<section>${heading(titleFor('By tag', trials), curve)} ${groupTable(data, 'tag', groups, curve)}</section>`
  );
}
