// The frame of every page: one file that holds its style, code and data, and may load nothing.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { constants, gzipSync, type ZlibOptions } from 'node:zlib';
import { packageFile, VERSION } from '../../src/base/package.js';
import { CHART_ELEMENT } from './chart.js';
import { Html, html, type Content } from './html.js';
import { pack } from './packing.js';

export interface Page {
  readonly title: string;
  readonly body: Content;
  /** NAME, for a page whose code is reports/browser/NAME.page.ts. */
  readonly script?: string;
  /** Lets the page's code talk to the server that it came from, and to no other. */
  readonly served?: boolean;
  /** False leaves Plotly out, so the charts stay static. By default a page has it where its body has a chart. */
  readonly liveCharts?: boolean;
}

const bundled = (file: string): string => readFileSync(packageFile(`dist/reports/browser/${file}`), 'utf8');

/** In the order in which they run. Charts become live last, so none is drawn that the page's own code replaces. */
function scriptsOf(script: string | undefined, liveCharts: boolean): string[] {
  const charts = liveCharts ? ['plotly.js', 'charts.page.js'] : [];
  return ['shell.page.js', ...(script ? [`${script}.page.js`] : []), ...charts].map(bundled);
}

/** The size of a page's code and style. */
export const frameBytes = (script: string, liveCharts: boolean): number =>
  Buffer.byteLength([...scriptsOf(script, liveCharts), bundled('style.css')].join(''));

/** The whole document. Its content policy lets the browser run these scripts alone, and fetch nothing. */
export function renderPage(page: Page): string {
  const body = html`${page.body}`;
  const { title, script, served = false, liveCharts = body.markup.includes(`<${CHART_ELEMENT} `) } = page;
  const scripts = scriptsOf(script, liveCharts);
  const hashes = scripts.map((code) => `'sha256-${createHash('sha256').update(code).digest('base64')}'`);
  const policy = [
    "default-src 'none'",
    `script-src ${hashes.join(' ')}`,
    "style-src 'unsafe-inline'",
    'img-src data: blob:',
    `connect-src '${served ? 'self' : 'none'}'`,
    "base-uri 'none'",
    "form-action 'none'",
  ];
  const code = new Html(scripts.map((text) => `<script type="module">${text}</script>`).join(''));
  const style = new Html(`<style>${bundled('style.css')}</style>`);
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <link rel="icon" href="data:," />
        <title>${title} · segsim</title>
        ${style}
      </head>
      <body>
        <header>
          <h1>${title}</h1>
          <span class="muted">segsim ${VERSION}</span>
          <button id="theme">Light / dark</button>
        </header>
        <main>${body}</main>
        ${code}
      </body>
    </html>`.markup;
}

/** A value as gzipped bytes, which `readPacked` restores in the browser. It may hold masks, images and scenes. */
export const packed = (value: unknown, options: ZlibOptions = { level: 3 }): Buffer =>
  gzipSync(Buffer.concat(pack(value)), options);

/** A scan's noise has no repeats, so not to search for any packs it as well in half the time. */
export const FOR_IMAGES: ZlibOptions = { strategy: constants.Z_RLE };

/** An element for a page's body, from which the page's code gets the value back with `readEmbedded(id)`. */
export const embed = (id: string, value: unknown, options?: ZlibOptions): Html =>
  html`<template id="${id}">${new Html(packed(value, options).toString('base64'))}</template>`;
