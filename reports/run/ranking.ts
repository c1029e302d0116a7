// The editors' ranking, and the intervals that it rests on.
import { largest } from '../../src/base/summary-statistics.js';
import type { EditorDifference, MeasureRanking } from '../../src/gate/ranking.js';
import { html, type Content, type Html } from '../page/html.js';
import { intervalBar, table, type Column } from '../page/parts.js';
import type { ReportData } from './data.js';
import { changeText, CURVE_LABELS, shortTitle } from './labels.js';
import { editorKey } from './tables.js';

type Gap = Pick<EditorDifference, 'difference' | 'interval' | 'better'>;

function gapColumns<Row>(
  { measure, differences }: MeasureRanking,
  title: string,
  gapOf: (row: Row) => Gap | undefined,
): Column<Row>[] {
  const reach = largest(differences.flatMap(({ interval }) => interval?.map(Math.abs) ?? []));
  const text = (row: Row): Content => {
    const { difference = null, interval } = gapOf(row) ?? {};
    const ends = interval?.map((end) => changeText(measure, end)).join(' to ');
    return (
      difference !== null && [changeText(measure, difference), ends && html` <small class="muted">(${ends})</small>`]
    );
  };
  const bar = (row: Row): Content => {
    const { difference = null, interval, better } = gapOf(row) ?? {};
    return difference !== null && interval && intervalBar(difference, interval, reach, better ? 'clear' : 'muted');
  };
  return [
    { title, value: (row) => gapOf(row)?.difference, cell: text },
    { title: '', cell: bar },
  ];
}

function rankingTables(data: ReportData, ranking: MeasureRanking): Html {
  const { measure, editors, differences } = ranking;
  const leader = editors[0].editor;
  const behindLeader = ({ editor }: MeasureRanking['editors'][number]): Gap | undefined => {
    const found = differences.find(
      (each) => editor !== leader && [editor, leader].every((name) => [each.editor, each.other].includes(name)),
    );
    if (found?.editor !== leader || found.difference === null) return found;
    return {
      ...found,
      difference: -found.difference,
      interval: found.interval && [-found.interval[1], -found.interval[0]],
    };
  };
  const ranks: Column<MeasureRanking['editors'][number]>[] = [
    { title: 'Rank', value: ({ rank }) => rank },
    { title: 'Editor', cell: ({ editor }) => editorKey(data, editor) },
    { title: shortTitle(measure), digits: CURVE_LABELS[measure].digits, value: ({ mean }) => mean },
    ...gapColumns(ranking, 'Against the first', behindLeader),
  ];
  const pairs: Column<EditorDifference>[] = [
    { title: 'Editor', cell: ({ editor }) => editor },
    { title: 'minus', cell: ({ other }) => other },
    ...gapColumns<EditorDifference>(ranking, 'Difference', (row) => row),
    { title: 'Better', cell: ({ better }) => better ?? 'a tie' },
  ];
  const allPairs = html`<details>
    <summary>All ${differences.length} pairs</summary>
    ${table(pairs, differences)}
  </details>`;
  return html`<div>${table(ranks, editors)}${editors.length > 2 && allPairs}</div>`;
}

export function rankingSection(data: ReportData, rankings: readonly MeasureRanking[]): Content {
  const method =
    'by the mean over steps, users and seeds. The 95% intervals are paired by case and allow for the number of ' +
    'comparisons. One that holds 0 is a tie.';
  return (
    rankings.length > 0 &&
    html`<section id="ranking">
      <h2>Ranking <small class="muted">${method}</small></h2>
      <div class="halves">${rankings.map((ranking) => rankingTables(data, ranking))}</div>
    </section>`
  );
}
