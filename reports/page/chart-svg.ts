// Charts as SVG, for print and for pages without scripts. It needs no style sheet or browser.
import { axes, guideLines, plotOf, valuesOn } from './chart-axes.js';
import { legendOf } from './chart-keys.js';
import { seriesShapes } from './chart-series.js';
import { hasLegend, isJoined, showsBandsAtFirst, type Chart, type ChartAxis, type Panels } from './chart-spec.js';
import type { Content, Html } from './html.js';
import { movedBy, svg } from './svg.js';

/** A drawing that can stand in a page, or in a file of its own. Its text takes the page's colour. */
export function svgPicture(label: string, width: number, height: number, content: Content): Html {
  const frame = { xmlns: 'http://www.w3.org/2000/svg', width, height, viewBox: `0 0 ${width} ${height}` };
  const text = { 'font-family': 'Helvetica, Arial, sans-serif', 'font-size': 12, fill: 'currentColor' };
  return svg('svg', { class: 'chart', 'aria-label': label, ...frame, ...text }, content);
}

function withoutBands(spec: Chart): Chart {
  const series = spec.series.map((line) => ({
    ...line,
    points: line.points.map((point) => ({ ...point, interval: undefined })),
  }));
  return isJoined(spec) ? { ...spec, series } : spec;
}

function sharingAxes(spec: Chart, all: readonly Chart[]): Chart {
  const shared = (axis: 'x' | 'y'): ChartAxis => ({
    ...spec[axis],
    include: all.filter((other) => other[axis].label === spec[axis].label).flatMap((other) => valuesOn(other, axis)),
  });
  return { ...spec, x: shared('x'), y: shared('y') };
}

/** The legend stands above several charts, and below a single one. */
export function panelsSvg(label: string, given: Panels): Html {
  const rows = showsBandsAtFirst(given) ? given : given.map((row) => row.map(withoutBands));
  const charts = rows.flat();
  const { width, height } = plotOf(charts[0]);
  const shapes = rows.map((row, down) =>
    row.map((spec, across) => {
      const plot = plotOf(sharingAxes(spec, charts));
      return movedBy(across * width, down * height, axes(spec, plot), guideLines(spec, plot), seriesShapes(spec, plot));
    }),
  );
  const [allWidth, allHeight] = [width * rows[0].length, height * rows.length];
  const keys = legendOf(charts.filter(hasLegend), allWidth);
  const parts =
    charts.length > 1 ? [keys.shapes, movedBy(0, keys.height, shapes)] : [shapes, movedBy(0, allHeight, keys.shapes)];
  return svgPicture(label, allWidth, allHeight + keys.height, parts);
}
