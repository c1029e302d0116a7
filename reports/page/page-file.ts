import { statSync } from 'node:fs';
import { extname } from 'node:path';
import { onFile } from '../../src/base/files.js';
import { InputError } from '../../src/base/input-error.js';
import { reportFile } from '../../src/runs/layout.js';

/** Where to write a page, given what the user named: an HTML file, or a folder for `report.html`. */
export function pageFile(named: string): string {
  const isFolder = onFile(named, () => statSync(named, { throwIfNoEntry: false }))?.isDirectory();
  if (isFolder || extname(named) === '') return reportFile(named);
  if (/\.html?$/i.test(named)) return named;
  const remedy = 'End the name in .html. `segsim report` also writes SVG with --figures, and tables with --table.';
  throw new InputError({ file: named, problem: 'a report is an HTML file', remedy });
}
