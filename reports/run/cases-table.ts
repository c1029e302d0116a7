// The table of all cases.
import { groupBy, range } from '../../src/base/collections.js';
import { largest, sum } from '../../src/base/summary-statistics.js';
import { lineStyle } from '../page/chart-keys.js';
import { html, type Html } from '../page/html.js';
import { table, type Column } from '../page/parts.js';
import { svg } from '../page/svg.js';
import { longestLimit, stepLimit, type Curve, type ReportData, type ReportTrial } from './data.js';
import { badness, CURVE_LABELS, titleFor } from './labels.js';
import { caseLink } from './links.js';
import { meanAt } from './means.js';
import { SETBACK_HELP, setbackSteps } from './tables.js';

const SPARK = { width: 130, height: 26 };

interface CaseRow {
  readonly name: string;
  readonly trials: readonly ReportTrial[];
  readonly byEditor: ReadonlyMap<string, readonly ReportTrial[]>;
}

/** A small curve for each editor, on a scale of their own. */
export function sparkline(data: ReportData, trials: readonly ReportTrial[], curve: Curve): Html {
  const steps = longestLimit(data, trials);
  const lines = [...groupBy(trials, ({ editor }) => editor)].map(([editor, own]) => ({
    editor,
    values: range(stepLimit(data, own) + 1).map((step) => meanAt(own, curve, step)),
  }));
  const all = lines.flatMap(({ values }) => values.filter((value) => value !== null));
  const [low, high] = [-largest(all.map((value) => -value)), largest(all)];
  const pointAt = (value: number | null, step: number): string => {
    if (value === null) return '';
    const y = 2 + (SPARK.height - 4) * ((high - value) / (high - low || 1));
    return `${Math.round((SPARK.width * step) / (steps || 1))},${y.toFixed(1)} `;
  };
  const shapes = lines.map(({ editor, values }) =>
    svg('polyline', { points: values.map(pointAt), ...lineStyle(data.editors.indexOf(editor)), 'stroke-width': 1.5 }),
  );
  return svg('svg', { class: 'spark', ...SPARK }, shapes);
}

/** Cases with a finding or a failure come first, then the others by their mean final value, the worst first. */
export function casesTable(data: ReportData, shown: readonly ReportTrial[], curve: Curve): Html {
  const { title, digits } = CURVE_LABELS[curve];
  const findings = groupBy(data.verdict?.findings ?? [], (finding) => finding.case);
  const findingsOf = ({ trials }: CaseRow): number => findings.get(trials[0].key.case)?.length ?? 0;
  const failuresOf = ({ trials }: CaseRow): number => trials.filter(({ failure }) => failure !== null).length;
  const badnessAt = ({ trials }: CaseRow, step: number): number => badness(curve, meanAt(trials, curve, step));
  const rows = [...groupBy(shown, (trial) => trial.case)]
    .map(([name, trials]): CaseRow => ({ name, trials, byEditor: groupBy(trials, ({ editor }) => editor) }))
    .map((row) => ({
      ...row,
      alarms: findingsOf(row) + failuresOf(row),
      end: badnessAt(row, Infinity),
      start: badnessAt(row, 0),
    }))
    .sort((a, b) => b.alarms - a.alarms || b.end - a.end || b.start - a.start);
  const columns: (Column<CaseRow> | false)[] = [
    { title: 'Case', cell: ({ name }) => html`<a href="${caseLink(name)}">${name}</a>` },
    { title: 'Course', cell: ({ trials }) => sparkline(data, trials, curve) },
    { title: 'At the start', digits, value: ({ trials }) => meanAt(trials, curve, 0) },
    ...data.editors.map((editor) => ({
      title: `At the end: ${editor}`,
      digits,
      value: ({ byEditor }: CaseRow) => meanAt(byEditor.get(editor) ?? [], curve, Infinity),
    })),
    {
      title: 'Setbacks',
      help: SETBACK_HELP,
      value: ({ trials }) => sum(trials.map((each) => setbackSteps(each).length)),
    },
    findings.size > 0 && { title: 'Findings', value: findingsOf },
    rows.some(failuresOf) && { title: 'Failures', value: failuresOf },
  ];
  return html`<section>
    <h2>Cases <small class="muted">${titleFor(title, shown)}, mean over users and seeds; worst first</small></h2>
    ${table(columns, rows)}
  </section>`;
}
