// A chart as SVG, for pages and for print. It needs no style sheet, script or browser.
import { axes, guideLines, plotOf, type ChartAxis } from './chart-axes.js';
import { legendOf, type Mark } from './chart-keys.js';
import { seriesShapes } from './chart-series.js';
import type { Content, Html } from './html.js';
import { movedBy, svg } from './svg.js';

export interface Point {
  readonly x: number;
  /** Null leaves a gap. */
  readonly y: number | null;
  /** An interval around `y`: a band along a line, a whisker elsewhere. */
  readonly interval?: readonly [low: number, high: number];
  /** Shown when the pointer rests on the point; by default its series and value. */
  readonly note?: string;
  /** A link within the page, from its `#`. */
  readonly href?: string;
  readonly marks?: readonly Mark[];
}

export interface Series {
  readonly name: string;
  readonly points: readonly Point[];
  /** Which colour and dash; by default the series' place in the list. */
  readonly look?: number;
}

export interface Chart {
  readonly title?: string;
  /** `line` by default. `curve` is a line without dots. `bars` needs `x.names`. */
  readonly kind?: 'line' | 'curve' | 'points' | 'bars';
  readonly x: ChartAxis;
  readonly y: ChartAxis;
  readonly series: readonly Series[];
  /** Dotted lines across the plot, such as a target. */
  readonly guides?: readonly { readonly axis: 'x' | 'y'; readonly at: number; readonly label: string }[];
  /** By default there is a legend for two series or more. */
  readonly legend?: boolean;
  /** Of the chart without its legend, in pixels. */
  readonly size?: readonly [width: number, height: number];
}

/** A drawing that can stand in a page, or in a file of its own. Its text takes the page's colour. */
export function svgPicture(label: string, width: number, height: number, content: Content): Html {
  const frame = { xmlns: 'http://www.w3.org/2000/svg', width, height, viewBox: `0 0 ${width} ${height}` };
  const text = { 'font-family': 'Helvetica, Arial, sans-serif', 'font-size': 12, fill: 'currentColor' };
  return svg('svg', { class: 'chart', 'aria-label': label, ...frame, ...text }, content);
}

/** Rows of charts of one size as a single picture with one legend, which stands above several charts and below one. */
export function panels(label: string, rows: readonly (readonly Chart[])[]): Html {
  const charts = rows.flat();
  const { width, height } = plotOf(charts[0]);
  const shapes = rows.map((row, down) =>
    row.map((spec, across) => {
      const plot = plotOf(spec);
      return movedBy(across * width, down * height, axes(spec, plot), guideLines(spec, plot), seriesShapes(spec, plot));
    }),
  );
  const [allWidth, allHeight] = [width * rows[0].length, height * rows.length];
  const keys = legendOf(
    charts.filter(({ series, legend = series.length > 1 }) => legend),
    allWidth,
  );
  const parts =
    charts.length > 1 ? [keys.shapes, movedBy(0, keys.height, shapes)] : [shapes, movedBy(0, allHeight, keys.shapes)];
  return svgPicture(label, allWidth, allHeight + keys.height, parts);
}

export const chart = (spec: Chart): Html => panels(spec.title ?? spec.y.label, [[spec]]);

/** Rows of charts as the text of an SVG file. */
export const chartFile = (label: string, rows: readonly (readonly Chart[])[]): string =>
  `<?xml version="1.0" encoding="UTF-8"?>\n${panels(label, rows).markup}\n`;
