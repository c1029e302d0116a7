// The description of a chart, from which both its static SVG and its live Plotly figure are drawn.

/** A sign on a point. The legend gives its name. */
export interface Mark {
  readonly name: string;
  readonly shape: 'triangle' | 'diamond' | 'square' | 'cross' | 'ring';
}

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

/** Within one picture, axes with the same label share their range. */
export interface ChartAxis {
  readonly label: string;
  /** The axis reaches at least these values, besides the data. */
  readonly include?: readonly number[];
  /** Ticks at whole numbers only. */
  readonly whole?: boolean;
  /** Makes it an axis of categories, which stand at 0, 1, 2 and so on. */
  readonly names?: readonly string[];
}

export interface Chart {
  readonly title?: string;
  /** `line` by default. `curve` is a line without dots. */
  readonly kind?: 'line' | 'curve' | 'points' | 'bars';
  readonly x: ChartAxis;
  readonly y: ChartAxis;
  readonly series: readonly Series[];
  /** Dotted lines across the plot, such as a target. */
  readonly guides?: readonly { readonly axis: 'x' | 'y'; readonly at: number; readonly label: string }[];
  /** By default there is a legend for two series or more. */
  readonly legend?: boolean;
  /** Whether the pointer brings up the notes of `all` series at its x, which is the default, or of the `nearest` point. */
  readonly hover?: 'all' | 'nearest';
  /** Of the chart without its legend, in pixels. */
  readonly size?: readonly [width: number, height: number];
}

/** Rows of charts of one size, which are drawn as one picture with one legend. */
export type Panels = readonly (readonly Chart[])[];

export type DrawnPoint = Point & { readonly y: number };

/** A longer line has no dot at every point. */
export const MOST_DOTS = 120;
/** More bands than this in one chart would hide the lines. */
const MOST_BANDS = 3;
const LONGEST_NAME = 30;

export const isDrawn = (point: Point | undefined): point is DrawnPoint => Number.isFinite(point?.y);

export const isJoined = ({ kind = 'line' }: Chart): boolean => kind === 'line' || kind === 'curve';

export const hasLegend = ({ series, legend = series.length > 1 }: Chart): boolean => legend;

/** Whether several series have a dot or a bar in one category, where they then stand beside each other. */
export function isGrouped(spec: Chart): boolean {
  const places = spec.series.flatMap(({ points }) => points.map(({ x }) => x));
  return spec.x.names !== undefined && !isJoined(spec) && new Set(places).size < places.length;
}

export const bandCount = (spec: Chart): number =>
  isJoined(spec) ? spec.series.filter(({ points }) => points.some(({ interval }) => interval)).length : 0;

export const showsBandsAtFirst = (rows: Panels): boolean => rows.flat().every((spec) => bandCount(spec) <= MOST_BANDS);

export const noteOf = ({ name }: Series, { note, y }: DrawnPoint): string =>
  note ?? `${name}: ${Number(y.toPrecision(4))}`;

/** A name for a tick. A long one loses its middle, since names such as DICOM UIDs differ at their ends. */
export function shortened(name: string): string {
  const letters = [...name];
  const kept = LONGEST_NAME / 2 - 1;
  return letters.length > LONGEST_NAME ? [...letters.slice(0, kept), '…', ...letters.slice(-kept)].join('') : name;
}
