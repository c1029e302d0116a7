// A page whose verdict cannot be made again: one from `compare`, or from a release that stored no verdict in the run.
import { existsSync, readFileSync } from 'node:fs';
import { onFile, writeWhole } from '../../src/base/files.js';
import type { Warn } from '../../src/base/input-error.js';
import { VERDICT_ID } from './findings.js';

const IMAGE_PARTS = /<template id="image-\d+">[^<]*<\/template>/g;

const asideOf = (file: string): string => file.replace(/\.html?$/i, '-verdict$&');

const textOf = (file: string): string => (existsSync(file) ? onFile(file, () => readFileSync(file, 'utf8')) : '');

/** Keeps a copy of a page that has a verdict, before one without it takes its place. */
export function setVerdictAside(file: string, warn: Warn): void {
  const page = textOf(file);
  if (!page.includes(`<section id="${VERDICT_ID}">`)) return;
  writeWhole(asideOf(file), page);
  warn(`${file} showed a verdict, which the new page lacks. The old one is kept as ${asideOf(file)}.`);
}

/** Takes the scans out of that copy, so that none is left beside a page that was asked to have none. */
export function removeImagesAside(file: string, warn: Warn): void {
  const page = textOf(asideOf(file));
  const without = page.replace(IMAGE_PARTS, '');
  if (without === page) return;
  writeWhole(asideOf(file), without);
  warn(`the image data was taken out of ${asideOf(file)} too.`);
}
