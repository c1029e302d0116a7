// Rows of charts as one Plotly figure. Each chart keeps the margins that its static SVG has.
import type { Annotations, Data, Layout, LayoutAxis, Shape, Template } from 'plotly.js';
import { largest, sum } from '../../src/base/summary-statistics.js';
import { labelPlace, plotOf, textWidth, valuesOn, type Plot } from '../page/chart-axes.js';
import { hasLegend, isGrouped, shortened, type Chart, type Panels } from '../page/chart-spec.js';
import { CLEAR, legendTraces, plotlyText, tracesOf, type Showing } from './plotly-traces.js';

const LEGEND_LINE = 20;
/** Up to this span, Plotly would put ticks between whole numbers. */
const SHORT_SPAN = 8;

/** A chart, its number in the figure, and the edges of its data's area in pixels from the top left. */
export interface Panel extends Pick<Plot, 'left' | 'right' | 'top' | 'bottom'> {
  readonly spec: Chart;
  /** As its static SVG has it. */
  readonly plot: Plot;
  /** What follows `x` or `xaxis` in Plotly's names: nothing for the first chart, then 2, 3 and so on. */
  readonly suffix: string;
}

export interface Figure {
  readonly data: Data[];
  readonly layout: Partial<Layout>;
  readonly panels: readonly Panel[];
}

/** The colours of all but the data. */
export function templateOf(text: string, background: string): Template {
  const [faint, firm] = ['#8883', '#888'];
  const axis = { gridcolor: faint, linecolor: firm, tickcolor: firm, spikecolor: firm, zerolinecolor: firm };
  return {
    layout: {
      font: { family: 'system-ui, Helvetica, Arial, sans-serif', size: 12, color: text },
      paper_bgcolor: background,
      plot_bgcolor: CLEAR,
      hoverlabel: { bgcolor: background, bordercolor: firm, font: { color: text, size: 12 }, align: 'left' },
      xaxis: axis,
      yaxis: axis,
    },
    data: { scatter: [{ marker: { line: { color: text } } }] },
  };
}

/** Plotly takes dots that stand beside each other for bars, and would start their axis at 0. */
function floorOf(spec: Chart): number | undefined {
  if (spec.kind !== 'points' || !isGrouped(spec)) return undefined;
  const values = valuesOn(spec, 'y');
  const least = -largest(values.map((value) => -value));
  return least - (largest(values) - least || 1) / 15;
}

function axisOf({ spec, plot }: Panel, letter: 'x' | 'y', panels: readonly Panel[]): Partial<LayoutAxis> {
  const { label, names, include, whole } = spec[letter];
  const [first] = panels.filter((other) => other.spec[letter].label === label);
  const categories = names && {
    tickvals: [...names.keys()],
    ticktext: names.map((name) => plotlyText(shortened(name))),
    tickangle: plot.slanted ? -35 : 0,
    range: [-0.5, names.length - 0.5],
  };
  return {
    type: 'linear',
    title: { text: plotlyText(label), font: { size: 12 }, standoff: 6 },
    ...(first.spec !== spec && { matches: `${letter}${first.suffix}` as LayoutAxis['matches'] }),
    autorangeoptions: { include, clipmin: letter === 'y' ? floorOf(spec) : undefined } as object,
    ...(whole && largest(valuesOn(spec, letter)) <= SHORT_SPAN && { dtick: 1 }),
    ...categories,
    // Otherwise Plotly measures every tick's label, to hide those that stick out.
    ticklabeloverflow: 'allow',
    exponentformat: 'none',
    separatethousands: true,
    zeroline: letter === 'y' && spec.kind === 'bars',
  };
}

/** The end and the side of a level guide at which the data leave room for its label. */
function freeCorner(spec: Chart, plot: Plot, at: number, label: string): Record<string, string> {
  const { x, y } = labelPlace(spec, plot, plot.y.at(at), label);
  const end = x < (plot.left + plot.right) / 2 ? { textposition: 'start', xanchor: 'left' } : { xanchor: 'right' };
  return { ...end, yanchor: y < plot.y.at(at) ? 'bottom' : 'top' } as Record<string, string>;
}

function guideShapes({ spec, suffix, plot }: Panel): Partial<Shape>[] {
  return (spec.guides ?? []).map(({ axis, at, label }) => {
    const upright = axis === 'x';
    const place = upright
      ? { xref: `x${suffix}`, x0: at, x1: at, yref: `y${suffix} domain`, y0: 0, y1: 1 }
      : { yref: `y${suffix}`, y0: at, y1: at, xref: `x${suffix} domain`, x0: 0, x1: 1 };
    const anchors = upright ? { xanchor: 'center', yanchor: 'bottom' } : freeCorner(spec, plot, at, label);
    const text = { text: plotlyText(label), textposition: 'end', textangle: 0, font: { size: 11 }, ...anchors };
    const line = { color: '#888', width: 1, dash: '2px,3px' };
    return { type: 'line', layer: 'below', ...place, line, label: text } as Partial<Shape>;
  });
}

function titleOf({ spec, suffix }: Panel): Partial<Annotations>[] {
  const place = { xref: `x${suffix} domain`, yref: `y${suffix} domain`, x: 0, y: 1, yshift: 15 };
  const text = { text: `<b>${plotlyText(spec.title ?? '')}</b>`, font: { size: 13 }, showarrow: false };
  return spec.title ? [{ ...place, ...text, xanchor: 'left', yanchor: 'bottom' } as Partial<Annotations>] : [];
}

/** Plotly sets a legend that needs several lines in columns of one width. */
function legendHeight(entries: readonly Data[], width: number): number {
  if (entries.length === 0) return 0;
  const widths = entries.map(({ name = '' }) => textWidth([name]) + 48);
  const fitsOneLine = sum(widths) < width;
  return (
    8 + LEGEND_LINE * (fitsOneLine ? 1 : Math.ceil(entries.length / Math.max(1, Math.floor(width / largest(widths)))))
  );
}

export function figureOf(rows: Panels, width: number, showing: Showing): Figure {
  const charts = rows.flat();
  const legend = legendTraces(charts.filter(hasLegend), showing);
  const [above, cellWidth] = [legendHeight(legend, width), width / rows[0].length];
  const plots = charts.map((spec) => plotOf({ ...spec, size: [cellWidth, spec.size?.[1] ?? 270] }));
  const height = above + plots[0].height * rows.length;
  const panels = charts.map((spec, at): Panel => {
    const [x, y] = [cellWidth * (at % rows[0].length), above + plots[0].height * Math.floor(at / rows[0].length)];
    const { left, right, top, bottom } = plots[at];
    const edges = { left: x + left + 4, right: x + right, top: y + top, bottom: y + bottom - 4 };
    return { spec, suffix: at === 0 ? '' : String(at + 1), plot: plots[at], ...edges };
  });
  const axes = panels.flatMap((panel) => {
    const { spec, suffix, left, right, top, bottom } = panel;
    const x = { anchor: `y${suffix}`, domain: [left / width, right / width], showgrid: false, showline: true };
    const hover = !spec.x.names && { unifiedhovertitle: { text: `${plotlyText(spec.x.label)} %{x}` } };
    const y = { anchor: `x${suffix}`, domain: [1 - bottom / height, 1 - top / height], ticklabelstandoff: 4 };
    return [
      [`xaxis${suffix}`, { ...axisOf(panel, 'x', panels), ...x, ...hover, ticks: 'outside', ticklen: 4 }],
      [`yaxis${suffix}`, { ...axisOf(panel, 'y', panels), ...y }],
    ];
  });
  const traces = panels.flatMap(({ spec, suffix }) =>
    tracesOf(spec, showing).map((trace) => ({ ...trace, xaxis: `x${suffix}`, yaxis: `y${suffix}` })),
  );
  const mode = charts.some(isGrouped) ? 'group' : 'overlay';
  const layout = {
    ...Object.fromEntries(axes),
    width,
    height,
    margin: { l: 0, r: 0, t: 0, b: 0, autoexpand: false },
    showlegend: legend.length > 0,
    legend: {
      orientation: 'h',
      x: 0,
      y: 1,
      yanchor: 'top',
      traceorder: 'normal',
      bgcolor: CLEAR,
      maxheight: above + 12,
    },
    hovermode: charts.some(({ hover }) => hover === 'nearest') ? 'closest' : 'x unified',
    barmode: mode,
    scattermode: mode,
    bargap: 0.3,
    scattergap: 0.3,
    shapes: panels.flatMap(guideShapes),
    annotations: panels.flatMap(titleOf),
  };
  return { data: [...traces, ...legend], layout, panels };
}
