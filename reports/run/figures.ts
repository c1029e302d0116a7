// The curves as SVG files for print, each with its numbers as CSV.
import { join } from 'node:path';
import { writeWhole } from '../../src/base/files.js';
import { csvText } from '../../src/formats/table.js';
import type { Chart, Panels } from '../page/chart-spec.js';
import { chartFile } from '../page/chart.js';
import { inRows } from './curves-view.js';
import { curveCharts, paperRows, type CurveChart } from './curves.js';
import type { Progress, ReportData } from './data.js';
import { curvesIn } from './labels.js';
import { rounded } from './means.js';
import { robustnessCharts } from './robustness.js';
import { versionCharts, type VersionChart } from './versions.js';

interface Figure {
  readonly name: string;
  /** The CSV column for the x axis. */
  readonly over: Progress | 'inaccuracy_mm';
  readonly rows: readonly (readonly CurveChart[])[];
}

/** Text keeps one size across figures, and stays legible when a row is printed as wide as a page. */
const PRINT_SIZE = [330, 240] as const;

function forPrint(spec: Chart): Chart {
  const series = spec.series.map((line) => ({
    ...line,
    points: line.points.map((point) => ({ ...point, href: undefined, note: undefined })),
  }));
  return { ...spec, series, size: PRINT_SIZE };
}

function numbersOf({ over, rows }: Figure): string {
  const header = ['measure', 'user', 'editor', 'step', ...(over === 'step' ? [] : [over]), 'mean', 'low', 'high', 'n'];
  const lines = rows.flat().flatMap(({ curve, user, series }) =>
    series.flatMap(({ name, points }) =>
      points.map(({ step, x, y, interval, count }) => {
        const values = [...(over === 'step' ? [] : [x]), y, interval?.[0], interval?.[1]];
        return [curve, user, name, step, ...values.map(rounded), count];
      }),
    ),
  );
  return csvText([header, ...lines]);
}

function versionNumbers(charts: readonly VersionChart[]): string {
  const lines = charts.flatMap(({ figure, x: { names }, series }) =>
    series.flatMap(({ editor, user, points }) =>
      points.map(({ x, y, interval, count }) => [
        figure,
        user,
        editor,
        names?.[x],
        ...[y, interval?.[0], interval?.[1], count].map(rounded),
      ]),
    ),
  );
  return csvText([['figure', 'user', 'editor', 'run', 'mean', 'low', 'high', 'n'], ...lines]);
}

export interface FigureOptions {
  readonly over?: Progress;
  /** The first and the last step that the curves show. */
  readonly steps?: readonly [first: number, last: number];
}

function withinSteps(spec: CurveChart, [first, last]: readonly [number, number]): CurveChart {
  const isIn = (step: number): boolean => step >= first && step <= last;
  return {
    ...spec,
    series: spec.series.map((line) => ({ ...line, points: line.points.filter(({ step }) => isIn(step)) })),
    guides: spec.guides?.filter(({ axis, at }) => axis === 'y' || isIn(at)),
  };
}

function figuresOf(data: ReportData, { over = 'step', steps = [0, Infinity] }: FigureOptions): Figure[] {
  const { trials } = data;
  const overSteps = (name: string, rows: Figure['rows']): Figure => ({
    name,
    over,
    rows: rows.map((row) => row.map((spec) => withinSteps(spec, steps))),
  });
  const perMeasure = curvesIn(data).flatMap((curve): Figure[] => [
    overSteps(curve, inRows(curveCharts(data, trials, curve, over))),
    {
      name: `robustness-${curve}`,
      over: 'inaccuracy_mm',
      rows: inRows(robustnessCharts(data, trials, curve, steps[1])),
    },
  ]);
  return [overSteps('curves', paperRows(data, trials, over)), ...perMeasure.filter(({ rows }) => rows.length > 0)];
}

/** Gives the files that it wrote. */
export function writeFigures(data: ReportData, folder: string, options: FigureOptions = {}): string[] {
  const write = (name: string, rows: Panels, numbers: string): string[] => {
    const files = ['svg', 'csv'].map((ending) => join(folder, `${name}.${ending}`));
    writeWhole(
      files[0],
      chartFile(
        name,
        rows.map((row) => row.map(forPrint)),
      ),
    );
    writeWhole(files[1], numbers);
    return files;
  };
  const versions = versionCharts(data);
  return [
    ...figuresOf(data, options).flatMap((figure) => write(figure.name, figure.rows, numbersOf(figure))),
    ...(versions.length > 0 ? write('versions', inRows(versions), versionNumbers(versions)) : []),
  ];
}
