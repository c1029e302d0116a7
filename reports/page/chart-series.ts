// A chart's data as shapes.
import type { Plot } from './chart-axes.js';
import { lineStyle, markAt, seriesColour } from './chart-keys.js';
import {
  isDrawn,
  isGrouped,
  isJoined,
  MOST_DOTS,
  noteOf,
  type Chart,
  type DrawnPoint,
  type Point,
} from './chart-spec.js';
import type { Content } from './html.js';
import { svg } from './svg.js';

/** An unseen ring makes a dot easier to hit. */
const RING = { stroke: '#888', 'stroke-opacity': 0, 'stroke-width': 9 };

function lineWithBand(points: readonly Point[], look: number, { x, y }: Plot): Content {
  const d = points.map(
    (point, index) => isDrawn(point) && `${isDrawn(points[index - 1]) ? 'L' : 'M'}${x.at(point.x)} ${y.at(point.y)}`,
  );
  const edge = (side: 0 | 1): string[] =>
    points.flatMap((point) => (point.interval ? `${x.at(point.x)},${y.at(point.interval[side])} ` : []));
  const band = [...edge(0), ...edge(1).reverse()];
  return [
    band.length > 0 && svg('polygon', { class: 'band', points: band, fill: seriesColour(look), opacity: 0.14 }),
    svg('path', { d, ...lineStyle(look) }),
  ];
}

/** A dot or a bar. Where the series stand beside each other, each takes `share` of a category's width. */
function pointShape(spec: Chart, index: number, point: DrawnPoint, plot: Plot, share: number): Content {
  const { kind = 'line', series } = spec;
  const fill = seriesColour(series[index].look ?? index);
  const [x, y] = [plot.x.at(point.x + share * (index - (series.length - 1) / 2)), plot.y.at(point.y)];
  const [width, zero] = [Math.max(0.5, Math.min(48, 0.9 * (plot.x.at(share || 0.9) - plot.x.at(0)))), plot.y.at(0)];
  const ends = kind !== 'line' && point.interval?.map(plot.y.at);
  return [
    kind === 'bars'
      ? svg('path', { d: `M${x - width / 2} ${zero}V${y}h${width}V${zero}z`, fill })
      : svg('circle', { cx: x, cy: y, r: kind === 'line' ? 2.2 : 3.5, fill, ...RING }),
    ends && svg('path', { d: `M${x - 3} ${ends[0]}h6m-3 0V${ends[1]}m-3 0h6`, fill: 'none', stroke: 'currentColor' }),
    point.marks?.map((mark) => markAt(mark, x, y, fill)),
  ];
}

/** A long line has dots at even gaps, and at its marks. */
function pointShapes(spec: Chart, index: number, plot: Plot, marked: boolean): Content {
  const series = spec.series[index];
  const gap = isJoined(spec) && !spec.x.names ? Math.ceil(series.points.length / MOST_DOTS) : 1;
  const share = isGrouped(spec) ? 0.8 / spec.series.length : 0;
  const dotted = series.points.filter(({ marks = [] }, at) => (marks.length > 0 ? marked : !marked && at % gap === 0));
  const shapes = dotted.filter(isDrawn).map((point) => {
    const { href } = point;
    const attributes = { class: 'point', href, tabindex: href && -1 };
    const title = svg('title', {}, noteOf(series, point));
    return svg(href ? 'a' : 'g', attributes, title, pointShape(spec, index, point, plot, share));
  });
  return shapes.length > 0 && svg('g', { 'data-series': series.name }, shapes);
}

/** Marked points come last, so that no plain point of another series takes their clicks. */
export function seriesShapes(spec: Chart, plot: Plot): Content {
  const { kind, series } = spec;
  return [
    isJoined(spec) && series.map(({ points, look }, index) => lineWithBand(points, look ?? index, plot)),
    kind !== 'curve' && [false, true].map((marked) => series.map((_, at) => pointShapes(spec, at, plot, marked))),
  ];
}
