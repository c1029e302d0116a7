// A chart's series as Plotly's traces.
import type { Data, PlotData } from 'plotly.js';
import { dashOf, seriesColour } from '../page/chart-keys.js';
import {
  isDrawn,
  isGrouped,
  isJoined,
  MOST_DOTS,
  noteOf,
  type Chart,
  type Mark,
  type Series,
} from '../page/chart-spec.js';

type Trace = Partial<PlotData> & { offsetgroup?: string };

/** What the reader has chosen to see. */
export interface Showing {
  readonly bands: boolean;
  /** The names of series. */
  readonly hidden: ReadonlySet<string>;
}

const SYMBOLS = {
  triangle: { symbol: 'triangle-down', size: 9, width: 0.8 },
  diamond: { symbol: 'diamond', size: 13, width: 1.5 },
  square: { symbol: 'square', size: 8, width: 1.5 },
  cross: { symbol: 'x-thin', size: 10, width: 2 },
  ring: { symbol: 'circle', size: 14, width: 1.5 },
} satisfies Record<Mark['shape'], object>;

export const CLEAR = 'rgba(0,0,0,0)';

/** Plotly reads tags and `%{…}` in its texts. This keeps a user's text as it is. */
export const plotlyText = (text: string): string =>
  text.replace(/[&<>%]/g, (sign) => `&#${sign.charCodeAt(0)};`).replaceAll('\n', '<br>');

function markerOf(marks: readonly Mark[], colour: string): Trace['marker'] {
  const looks = marks.map(({ shape }) => SYMBOLS[shape]);
  return {
    symbol: looks.map(({ symbol }) => symbol),
    size: looks.map(({ size }) => size),
    color: marks.map(({ shape }) => (shape === 'triangle' ? colour : CLEAR)),
    opacity: 1,
    line: { width: looks.map(({ width }) => width) },
  };
}

function dotsOrBars(spec: Chart, { name, points }: Series, look: number): Trace {
  const color = seriesColour(look);
  if (isJoined(spec)) {
    const mode = spec.kind === 'curve' || points.length > MOST_DOTS ? 'lines' : 'lines+markers';
    const dash = dashOf(look).map((length) => `${length}px`);
    const line = { color, width: 2, dash: dash.join() || 'solid' } as Trace['line'];
    return { mode, line, marker: { color, size: 4.5, line: { width: 0 } }, cliponaxis: false };
  }
  const reach = (end: 0 | 1): number[] =>
    points.map(({ y, interval }) => (interval && y !== null ? Math.abs(interval[end] - y) : NaN));
  return {
    ...(spec.kind === 'bars' ? { type: 'bar' } : { mode: 'markers' }),
    ...(isGrouped(spec) && { offsetgroup: name }),
    marker: { color, size: 8, line: { width: 0 } },
    error_y: { type: 'data', symmetric: false, arrayminus: reach(0), array: reach(1), color, thickness: 1.2, width: 3 },
  } as Trace;
}

function valueTrace(spec: Chart, series: Series, look: number): Trace {
  const { points } = series;
  return {
    ...dotsOrBars(spec, series, look),
    x: points.map(({ x }) => x),
    y: points.map(({ y }) => y),
    hovertext: points.map((point) => (isDrawn(point) ? plotlyText(noteOf(series, point)) : '')),
    hovertemplate: '%{hovertext}<extra></extra>',
  };
}

function bandTrace({ points }: Series, look: number): Trace {
  const edge = (end: 0 | 1): number[][] => points.flatMap(({ x, interval }) => (interval ? [[x, interval[end]]] : []));
  const corners = [...edge(0), ...edge(1).reverse()];
  const [x, y] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
  return { x, y, mode: 'none', fill: 'toself', fillcolor: `${seriesColour(look)}24`, hoverinfo: 'skip' };
}

function markTrace({ points }: Series, look: number): Trace {
  const marked = points.flatMap(({ x, y, marks = [] }) => marks.map((mark) => ({ x, y, mark })));
  const marks = marked.map(({ mark }) => mark);
  return {
    x: marked.map(({ x }) => x),
    y: marked.map(({ y }) => y),
    mode: 'markers',
    marker: markerOf(marks, seriesColour(look)),
    cliponaxis: false,
    hoverinfo: 'skip',
  };
}

/** Bands lie at the back, and marks in front. */
export function tracesOf(spec: Chart, { bands, hidden }: Showing): Trace[] {
  const layers = [bands && isJoined(spec) && bandTrace, valueTrace.bind(null, spec), markTrace];
  return layers
    .filter((layer) => layer !== false)
    .flatMap((traceOf) =>
      spec.series.flatMap((series, at) => (hidden.has(series.name) ? [] : traceOf(series, series.look ?? at))),
    )
    .filter(({ x = [] }) => x.length > 0)
    .map((trace) => ({ ...trace, showlegend: false }));
}

/** Traces without data, which make one legend for all charts. That of a series has its name as `legendgroup`. */
export function legendTraces(charts: readonly Chart[], { hidden }: Showing): Data[] {
  const lines = charts.flatMap((spec) =>
    spec.series.map(({ name, look }, at): [string, Trace] => {
      const sample = dotsOrBars(spec, { name, points: [] }, look ?? at);
      return [name, { ...sample, legendgroup: name, visible: hidden.has(name) ? 'legendonly' : true }];
    }),
  );
  const marks = charts
    .flatMap(({ series }) => series.flatMap(({ points }) => points.flatMap((point) => point.marks ?? [])))
    .map((mark): [string, Trace] => [mark.name, { mode: 'markers', marker: markerOf([mark], CLEAR) }]);
  return [...new Map(lines), ...new Map(marks)].map(([name, trace]) => {
    return { ...trace, name: plotlyText(name), x: [null], y: [null], hoverinfo: 'skip', showlegend: true };
  });
}
