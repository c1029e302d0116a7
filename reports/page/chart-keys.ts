// How series and marks look, and the legend that says so.
import { textWidth } from './chart-axes.js';
import { isJoined, type Chart, type Mark } from './chart-spec.js';
import type { Html } from './html.js';
import { movedBy, svg } from './svg.js';

/** The first seven follow Okabe and Ito's colours, which colour-blind readers can tell apart. All suit both themes. */
const COLOURS = ['#0f7fc4', '#e69f00', '#009e73', '#cc79a7', '#56b4e9', '#d55e00', '#8c8c8c', '#8f63e8', '#9aa80f'];
/** The lengths of dashes and gaps, which keep lines apart in grey print. */
const DASHES = [[], [7, 3], [2, 3], [9, 3, 2, 3]];

export const seriesColour = (look: number): string => COLOURS[look % COLOURS.length];

export const dashOf = (look: number): readonly number[] => DASHES[look % DASHES.length];

export const lineStyle = (look: number): Record<string, string | number> => ({
  fill: 'none',
  stroke: seriesColour(look),
  'stroke-width': 2,
  'stroke-dasharray': dashOf(look).join(' ') || 'none',
  'stroke-linejoin': 'round',
});

const MARK_PATHS: Record<Mark['shape'], string> = {
  triangle: 'm-4.5-3.5h9l-4.5 8z',
  diamond: 'm0-8 8 8-8 8-8-8z',
  square: 'm-4-4h8v8h-8z',
  cross: 'm-5-5 10 10m0-10-10 10',
  ring: 'm-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0',
};

export function markAt({ name, shape }: Mark, x: number, y: number, colour: string): Html {
  const paint = shape === 'triangle' ? { fill: colour, 'stroke-width': 0.8 } : { fill: 'none', 'stroke-width': 1.5 };
  return svg('path', { 'data-mark': name, d: `M${x} ${y}${MARK_PATHS[shape]}`, stroke: 'currentColor', ...paint });
}

function swatch(spec: Chart, look: number): Html {
  const paint = isJoined(spec) ? lineStyle(look) : null;
  return svg('path', paint ? { d: 'M0 0h24', ...paint } : { d: 'M13-5h10v10H13z', fill: seriesColour(look) });
}

/** One legend for the series and marks of some charts, in as many lines as `width` calls for. */
export function legendOf(charts: readonly Chart[], width: number): { shapes: Html[]; height: number } {
  const lines = charts.flatMap((spec) =>
    spec.series.map(({ name, look }, index) => [name, swatch(spec, look ?? index)] as const),
  );
  const marks = charts
    .flatMap(({ series }) => series.flatMap(({ points }) => points.flatMap((point) => point.marks ?? [])))
    .map((mark) => [mark.name, markAt(mark, 15, 0, 'none')] as const);
  let [x, y] = [10, 14];
  const shapes = [...new Map(lines), ...new Map(marks)].map(([name, sign]) => {
    const length = Math.round(46 + textWidth([name]));
    if (x > 10 && x + length > width) [x, y] = [10, y + 19];
    x += length;
    return movedBy(x - length, y, sign, svg('text', { x: 29, y: 4 }, name));
  });
  return { shapes, height: shapes.length > 0 ? y + 12 : 0 };
}
