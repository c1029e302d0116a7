// Makes every chart of a page live, also those that are added later. Plotly itself is a script of its own.
import type * as PlotlyModule from 'plotly.js';
import { bandCount, hasLegend, isDrawn, showsBandsAtFirst, type Panels, type Point } from '../page/chart-spec.js';
import { CHART_ELEMENT } from '../page/chart.js';
import { html, type Html } from '../page/html.js';
import { find, on, render, THEME_EVENT } from './dom.js';
import { figureOf, templateOf, type Figure } from './plotly-figure.js';

declare const Plotly: typeof PlotlyModule;

/** Plotly would offer to upload the chart, which may show patients' data. */
const CONFIG = { showSendToCloud: false, displayModeBar: false, showTips: false, doubleClick: 'reset' } as const;
const FOR_PRINT = templateOf('#000', '#fff');
const PNG_SCALE = 3;
/** In pixels. A click opens a point this near, */
const REACH = 12;
/** and a marked point counts as so much nearer, since plain ones often lie under it. */
const MARK_LEAD = 6;

function toolbar(rows: Panels): Html {
  const charts = rows.flat();
  const legendHelp = charts.some(hasLegend) && ' · Legend: click for one line alone, Shift + click to hide or add one';
  const bands = html`<label
    ><input type="checkbox" name="bands" ${showsBandsAtFirst(rows) && 'checked'} /> bands</label
  >`;
  return html`<div class="chart-tools">
    <span class="muted">Drag to zoom${legendHelp}</span>
    ${charts.some(bandCount) && bands}
    <button name="reset" title="Show all lines and the whole range">Reset</button>
    <button name="save" value="svg" title="Save as SVG">SVG</button>
    <button name="save" value="png" title="Save as PNG">PNG</button>
  </div>`;
}

class LiveChart extends HTMLElement {
  private rows: Panels = [];
  private bands = true;
  private hiddenSeries = new Set<string>();
  /** While Plotly's `uirevision` stays the same, a redrawn figure keeps the reader's zoom. */
  private resets = 0;
  private figure?: Figure;
  private readonly plot = document.createElement('div') as HTMLElement as PlotlyModule.PlotlyHTMLElement;
  /** A chart is first drawn when it has a width, so those of a hidden view cost nothing. */
  private readonly sizes = new ResizeObserver(() => {
    if (this.clientWidth > 0 && this.clientWidth !== this.figure?.layout.width) requestAnimationFrame(this.draw);
  });

  connectedCallback(): void {
    this.rows = JSON.parse(find('script', this).textContent) as Panels;
    this.bands = showsBandsAtFirst(this.rows);
    this.sizes.observe(this);
    addEventListener(THEME_EVENT, this.draw);
    if (this.clientWidth > 0) this.draw();
  }

  disconnectedCallback(): void {
    this.sizes.disconnect();
    removeEventListener(THEME_EVENT, this.draw);
    Plotly.purge(this.plot);
  }

  private readonly draw = (): void => {
    if (!this.isConnected) return;
    const width = this.clientWidth || this.figure?.layout.width;
    if (!width) return;
    const isFirst = !this.figure;
    if (isFirst) {
      render(this, toolbar(this.rows));
      this.prepend(Object.assign(this.plot, { role: 'img', ariaLabel: this.dataset.label }));
    }
    this.figure = figureOf(this.rows, width, { bands: this.bands, hidden: this.hiddenSeries });
    const { color, backgroundColor } = getComputedStyle(this);
    const layout = {
      ...this.figure.layout,
      template: templateOf(color, backgroundColor),
      uirevision: `after ${this.resets} resets`,
    };
    void Plotly.react(this.plot, this.figure.data, layout, CONFIG);
    if (isFirst) this.listen();
  };

  private listen(): void {
    on(this, 'change', '[name=bands]', ({ checked }) => {
      this.bands = checked;
      this.draw();
    });
    on(this, 'click', '[name=reset]', () => {
      this.hiddenSeries.clear();
      this.resets++;
      this.draw();
    });
    on(this, 'click', '[name=save]', ({ value }) => this.save(value as 'svg' | 'png'));
    // Returning false keeps Plotly from hiding the legend's entry alone.
    this.plot.on('plotly_legenddoubleclick', () => false);
    this.plot.on('plotly_legendclick', ({ event, data, curveNumber }) => {
      const { legendgroup } = data[curveNumber] as PlotlyModule.PlotData;
      if (legendgroup && event.detail < 2) this.choose(legendgroup, event.shiftKey);
      return false;
    });
    this.plot.addEventListener('mousemove', (event) => this.classList.toggle('at-link', !!this.linkAt(event)));
    this.plot.on('plotly_click', ({ event }) => {
      const href = this.linkAt(event);
      if (href) location.hash = href;
    });
  }

  /** Shows a series alone or, where it already is alone, all again. `toggles` hides or adds just that one. */
  private choose(name: string, toggles: boolean): void {
    const hidden = this.hiddenSeries;
    const others = this.rows
      .flat()
      .flatMap(({ series }) => series.map((each) => each.name).filter((each) => each !== name));
    if (!toggles)
      this.hiddenSeries = new Set(!hidden.has(name) && others.every((each) => hidden.has(each)) ? [] : others);
    else if (!hidden.delete(name)) hidden.add(name);
    this.draw();
  }

  private linkAt({ clientX, clientY }: MouseEvent): string | undefined {
    const frame = this.plot.getBoundingClientRect();
    const [x, y] = [clientX - frame.left, clientY - frame.top];
    const candidates = (this.figure?.panels ?? []).flatMap(({ spec, suffix, left, right, top, bottom }) => {
      if (x < left - REACH || x > right + REACH || y < top - REACH || y > bottom + REACH) return [];
      const pixelOf = (letter: string, value: number, from: number, to: number): number => {
        const [low, high] = this.plot.layout[`${letter}axis${suffix}` as 'xaxis'].range as number[];
        return from + ((value - low) / (high - low)) * (to - from);
      };
      const distanceOf = (point: Point & { y: number }): number => {
        const [across, down] = [pixelOf('x', point.x, left, right) - x, pixelOf('y', point.y, bottom, top) - y];
        if (spec.kind === 'bars')
          return (REACH * Math.abs(across)) / (pixelOf('x', 0.5, left, right) - pixelOf('x', 0, left, right));
        return Math.hypot(across, down) - (point.marks?.length ? MARK_LEAD : 0);
      };
      return spec.series
        .filter(({ name }) => !this.hiddenSeries.has(name))
        .flatMap(({ points }) => points.filter(isDrawn))
        .map((point) => ({ href: point.href, distance: distanceOf(point) }));
    });
    const [nearest] = candidates.filter(({ distance }) => distance <= REACH).sort((a, b) => a.distance - b.distance);
    return nearest?.href;
  }

  /** The file shows the reader's zoom and lines, in black on white whatever the theme. */
  private save(format: 'svg' | 'png'): void {
    const { data, layout } = this.plot;
    const { width, height } = layout;
    const filename = (this.dataset.label ?? 'chart').toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '-');
    const options = { format, filename, width, height, scale: format === 'png' ? PNG_SCALE : 1 };
    void Plotly.downloadImage({ data, layout: { ...layout, template: FOR_PRINT } }, options);
  }
}

customElements.define(CHART_ELEMENT, LiveChart);
