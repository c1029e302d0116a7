// Charts for pages. Each holds its static SVG and its description, from which browser/charts.page.ts draws it with Plotly.
import { plotOf } from './chart-axes.js';
import type { Chart, Panels } from './chart-spec.js';
import { panelsSvg } from './chart-svg.js';
import { Html, html } from './html.js';

export type { Chart } from './chart-spec.js';
export { svgPicture } from './chart-svg.js';

export const CHART_ELEMENT = 'live-chart';

/** Rows of charts of one size, as a single picture with one legend. `label` also names the files that it is saved as. */
export function panels(label: string, rows: Panels): Html {
  const json = JSON.stringify(rows).replaceAll('<', '\\u003c');
  const description = new Html(`<script type="application/json">${json}</script>`);
  const width = plotOf(rows[0][0]).width * rows[0].length;
  return html`<${CHART_ELEMENT} data-label="${label}" style="width: ${width}px"
    >${description}${panelsSvg(label, rows)}</${CHART_ELEMENT}>`;
}

export const chart = (spec: Chart): Html => panels(spec.title ?? spec.y.label, [[spec]]);

/** Rows of charts as the text of an SVG file. */
export const chartFile = (label: string, rows: Panels): string =>
  `<?xml version="1.0" encoding="UTF-8"?>\n${panelsSvg(label, rows).markup}\n`;
