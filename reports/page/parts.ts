// Small pieces that every page is made of.
import { formatNumber } from '../../src/base/text-table.js';
import { html, type Content, type Html } from './html.js';
import { svg } from './svg.js';

export interface Column<Row> {
  readonly title: string;
  /** Shown when the pointer rests on the title. */
  readonly help?: string;
  /** Makes it a column of numbers: flush right, and sorted by this value. */
  readonly value?: (row: Row) => number | null | undefined;
  /** Orders the rows that have the same `value`. */
  readonly tie?: (row: Row) => number;
  /** For `value`; 0 by default. */
  readonly digits?: number;
  /** What the cell shows; by default its `value`. */
  readonly cell?: (row: Row) => Content;
}

const MANY_ROWS = 200;

function tableCell<Row>({ value, tie, digits = 0, cell }: Column<Row>, row: Row): Html {
  if (!value) return html`<td>${cell?.(row)}</td>`;
  const number = value(row);
  return html`<td class="number" data-value="${number}" ${tie && html`data-tie="${tie(row)}"`}>
    ${cell ? cell(row) : formatNumber(number, digits)}
  </td>`;
}

/** A table whose rows stand as given, until the reader sorts them with a click on a title. */
export function table<Row>(wanted: readonly (Column<Row> | false)[], rows: readonly Row[]): Html {
  const columns = wanted.filter((column) => column !== false);
  const titles = columns.map(
    ({ title, help, value }) =>
      html`<th class="${value && 'number'}" title="${help}"><button data-sorts>${title}</button></th>`,
  );
  const lines = rows.map(
    (row) =>
      html`<tr>
        ${columns.map((column) => tableCell(column, row))}
      </tr>`,
  );
  return html`<div class="table ${rows.length > MANY_ROWS && 'long'}">
    <table>
      <thead>
        <tr>
          ${titles}
        </tr>
      </thead>
      <tbody>
        ${lines}
      </tbody>
    </table>
  </div>`;
}

export type Tone = 'pass' | 'fail' | 'unsure';

const TONE_SIGNS: Record<Tone, string> = { pass: '✓', fail: '✕', unsure: '?' };

/** A verdict, told by its sign as well as by its colour. */
export const badge = (tone: Tone, text: string = tone): Html =>
  html`<span class="badge ${tone}">${TONE_SIGNS[tone]} ${text}</span>`;

/** A command line with a button that copies it. */
export function command(line: string): Html {
  // A line may break between words, but not after the dashes of a flag.
  const words = line.split(/( )/).map((word) => (word.includes('-') ? html`<span>${word}</span>` : word));
  return html`<div class="command"><code>${words}</code><button data-copies>Copy</button></div>`;
}

/** What a program printed, scrolled to its end. */
export const logView = (log: string): Html => html`<div class="log"><pre>${log}</pre></div>`;

const BAR_WIDTH = 90;

/** A difference and its interval beside a line at 0, on a scale from −`reach` to `reach`. `look` is a CSS class. */
export function intervalBar(value: number, interval: readonly number[], reach: number, look: string): Html {
  const xOf = (each: number): number =>
    Math.round(BAR_WIDTH / 2 + ((BAR_WIDTH / 2 - 4) * each) / (Math.max(reach, Math.abs(value)) || 1));
  return svg('svg', { class: `spark ${look}`, width: BAR_WIDTH, height: 18, stroke: 'currentColor' }, [
    svg('path', { d: `M${xOf(0)} 0v18`, stroke: '#888' }),
    svg('path', { d: `M${xOf(interval[0])} 9H${xOf(interval[1])}`, 'stroke-width': 2 }),
    svg('circle', { cx: xOf(value), cy: 9, r: 3, fill: 'currentColor' }),
  ]);
}

/** A labelled choice among values, each with its text. */
export function select(
  name: string,
  label: string,
  options: readonly (readonly [value: string, text: string])[],
  chosen: string,
): Html {
  const items = options.map(
    ([value, text]) => html`<option value="${value}" ${value === chosen && 'selected'}>${text}</option>`,
  );
  return html`<label
    >${label}
    <select name="${name}" aria-label="${label || name}" autocomplete="off">
      ${items}
    </select></label
  >`;
}

/** The text with no line break between a number and its unit. */
export const withUnits = (text: string): string => text.replace(/(?<=\d) (?=(mm|ms|s)\b)/g, '\u00a0');
