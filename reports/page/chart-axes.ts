import { range } from '../../src/base/collections.js';
import { largest } from '../../src/base/summary-statistics.js';
import { shortened, type Chart, type ChartAxis } from './chart-spec.js';
import type { Content } from './html.js';
import { movedBy, svg } from './svg.js';

interface Scale {
  readonly ticks: readonly { readonly value: number; readonly text: string }[];
  /** A value's place in the picture. */
  at(value: number): number;
}

/** Round values, 1, 2 or 5 times a power of ten apart, from at most `low` to at least `high`. */
function roundTicks(low: number, high: number, whole: boolean): Scale['ticks'] {
  const rough = Math.max((high - low || Math.abs(high) || 1) / 6, whole ? 1 : 1e-12);
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(low / gap + 1e-9);
  const last = Math.max(Math.ceil(high / gap - 1e-9), first + 1);
  const digits = Math.max(0, -Math.floor(Math.log10(gap) + 1e-9));
  return range(last - first + 1).map((index) => {
    const value = (first + index) * gap;
    return {
      value,
      text: value.toLocaleString('en', { minimumFractionDigits: digits, maximumFractionDigits: digits }),
    };
  });
}

/** A linear scale that fits `values` between two places in the picture. */
export function scaleOf(axis: ChartAxis, values: readonly number[], [from, to]: readonly [number, number]): Scale {
  const { names, include = [], whole = false } = axis;
  const all = [...values, ...include].filter(Number.isFinite);
  if (all.length === 0) all.push(0);
  const ticks =
    names?.map((name, value) => ({ value, text: shortened(name) })) ??
    roundTicks(-largest(all.map((value) => -value)), largest(all), whole);
  const [low, high] = names ? [-0.5, names.length - 0.5] : [ticks[0].value, ticks[ticks.length - 1].value];
  return { ticks, at: (value) => Math.round(10 * (from + ((value - low) / (high - low)) * (to - from))) / 10 };
}

/** Where a chart's data go within its picture, in pixels. */
export interface Plot extends Readonly<Record<'left' | 'right' | 'top' | 'bottom' | 'width' | 'height', number>> {
  readonly x: Scale;
  readonly y: Scale;
  /** The names of categories fit only at a slant. */
  readonly slanted: boolean;
}

/** About how wide the longest of some texts is. */
export const textWidth = (texts: readonly string[]): number => 6.6 * largest([1, ...texts.map((text) => text.length)]);

/** All that an axis has to reach. */
export function valuesOn({ series, guides = [], kind, ...spec }: Chart, axis: 'x' | 'y'): number[] {
  const points = series.flatMap((each) => each.points);
  return [
    ...points.flatMap(({ x, y, interval = [] }) => (axis === 'x' ? [x] : y === null ? [] : [y, ...interval])),
    ...guides.filter((guide) => guide.axis === axis).map(({ at }) => at),
    ...(spec[axis].include ?? []),
    ...(axis === 'y' && kind === 'bars' ? [0] : []),
  ];
}

export function plotOf(spec: Chart): Plot {
  const { size: [width, plainHeight] = [420, 270] } = spec;
  const names = spec.x.names?.map(shortened) ?? [];
  const slanted = textWidth(names) * names.length > width - 70;
  const height = plainHeight + (slanted ? Math.round(0.6 * textWidth(names)) : 0);
  const [top, bottom] = [spec.title === undefined ? 18 : 38, plainHeight - 40];
  const y = scaleOf(spec.y, valuesOn(spec, 'y'), [bottom, top]);
  const forTicks = 30 + textWidth(['0.00', ...y.ticks.map(({ text }) => text)]);
  const forSlant = slanted ? 0.82 * textWidth(names.slice(0, 1)) - width / names.length / 3 : 0;
  const [left, right] = [Math.round(Math.max(forTicks, forSlant)), width - 18];
  const x = scaleOf(spec.x, valuesOn(spec, 'x'), [left, right]);
  return { x, y, left, right, top, bottom, width, height, slanted };
}

export function axes(spec: Chart, { x, y, left, right, top, bottom, height, slanted }: Plot): Content {
  const centred = { 'text-anchor': 'middle' };
  const xText = slanted ? { 'text-anchor': 'end', transform: 'rotate(-35)' } : centred;
  const rules = y.ticks.map(({ value }) => `M${left} ${y.at(value)}H${right}`);
  const ticks = x.ticks.map(({ value }) => `M${x.at(value)} ${bottom}v4`);
  return [
    svg('text', { x: left, y: 18, 'font-size': 13, 'font-weight': 'bold' }, spec.title),
    svg('path', { d: rules, stroke: 'currentColor', opacity: 0.12 }),
    svg('path', { d: [`M${left} ${bottom}H${right}`, ticks], stroke: 'currentColor', opacity: 0.6 }),
    y.ticks.map(({ value, text }) => svg('text', { x: left - 6, y: y.at(value) + 4, 'text-anchor': 'end' }, text)),
    x.ticks.map(({ value, text }) => movedBy(x.at(value), bottom + 17, svg('text', xText, text))),
    svg('text', { x: (left + right) / 2, y: height - 6, ...centred }, spec.x.label),
    movedBy(13, (top + bottom) / 2, svg('text', { transform: 'rotate(-90)', ...centred }, spec.y.label)),
  ];
}

const LABEL_ROOM = 10;

/** The middle of a level guide's label: below its right end or, where the data are in the way, at a freer end and side. */
export function labelPlace(
  { series }: Chart,
  { x, y, left, right }: Plot,
  level: number,
  label: string,
): { x: number; y: number } {
  const half = textWidth([label]) / 2;
  const places = [right - half, left + half + 4].flatMap((middle) =>
    [8, -8].map((gap) => ({ x: middle, y: level + gap })),
  );
  const dots = series.flatMap(({ points }) =>
    points.flatMap((point) => (point.y === null ? [] : [[x.at(point.x), y.at(point.y)]])),
  );
  const crowding = (place: { x: number; y: number }): number =>
    largest(dots.map(([dotX, dotY]) => -Math.hypot(Math.max(Math.abs(dotX - place.x) - half, 0), dotY - place.y)));
  return places.reduce((best, place) =>
    crowding(best) > -LABEL_ROOM && crowding(place) < crowding(best) ? place : best,
  );
}

export function guideLines(spec: Chart, plot: Plot): Content {
  const { x, y, left, right, top, bottom } = plot;
  return spec.guides?.map(({ axis, at, label }) => {
    const upright = axis === 'x';
    const d = upright ? `M${x.at(at)} ${top}V${bottom}` : `M${left} ${y.at(at)}H${right}`;
    const place = upright ? { x: x.at(at), y: top - 9 } : labelPlace(spec, plot, y.at(at), label);
    return svg('g', { class: 'guide', opacity: 0.7 }, [
      svg('path', { d, stroke: 'currentColor', 'stroke-dasharray': '2 3' }),
      svg('text', { x: place.x, y: place.y + 4, 'text-anchor': 'middle', 'font-size': 11 }, label),
    ]);
  });
}
