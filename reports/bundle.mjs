// Bundles the pages' style, and each reports/browser/NAME.page.ts into dist/reports/browser/NAME.page.js.
// Plotly comes bundled, and is copied beside them.
import { copyFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { build } from 'esbuild';

await build({
  entryPoints: ['reports/browser/*.page.ts', 'reports/browser/style.css'],
  outdir: 'dist/reports/browser',
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'es2022',
  logLevel: 'warning',
});
copyFileSync(createRequire(import.meta.url).resolve('plotly.js-cartesian-dist-min'), 'dist/reports/browser/plotly.js');
