import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import type { Locator, Page } from 'playwright-core';
import { expect } from 'vitest';
import { plainGrid } from '../../src/volume/grid.js';
import { run } from '../../src/workflows/run.js';
import { moduleEditor } from '../support/editors.js';
import { boxVolume, folderOf, nifti, onGrid, volumeOf, within } from '../support/volume-files.js';

/** 48 × 40 × 48 mm, in voxels that are no cubes. Its origin lies to the right of, before and below the patient's. */
export const GRID = { ...plainGrid([48, 32, 24], [1, 1.25, 2]), originMm: [-30, -10, -20] };

/** A bright block on the patient's left, at the front and at the top. The initial mask lacks its left third. */
export const BLOCK = { first: [30, 4, 15], last: [41, 11, 20] };
export const PHANTOM = {
  image: volumeOf(GRID, (voxel) => (within(voxel, BLOCK.first, BLOCK.last) ? 200 : 20)),
  reference: volumeOf(GRID, (voxel) => within(voxel, BLOCK.first, BLOCK.last)),
  initial: volumeOf(GRID, (voxel) => within(voxel, BLOCK.first, [37, 11, 20])),
};

/** A folder with the phantom's files on `fileGrid`, and the case that names them. */
export function phantomFiles(fileGrid = GRID, name = 'block') {
  const roles = Object.keys(PHANTOM);
  const folder = folderOf(
    Object.fromEntries(roles.map((role) => [`${role}.nii`, nifti(onGrid(PHANTOM[role], fileGrid))])),
  );
  return { folder, entry: { name, ...Object.fromEntries(roles.map((role) => [role, join(folder, `${role}.nii`)])) } };
}

export const runIn = (folder: string, options, name = 'run') =>
  run({ out: join(folder, name), editors: ['slice-only'], steps: 3, jobs: 1, warn: () => {}, ...options });

export const partsOf = (file: string, kind: string) =>
  readFileSync(file, 'utf8').split(`<template id="${kind}-`).length - 1;

export const textOf = async (page: Page, selector: string) =>
  (await page.locator(selector).allInnerTexts()).map((text) => text.replace(/\s+/g, ' ').trim());

export const soon = (read: () => Promise<unknown>) => expect.poll(read, { timeout: 30_000 });

export const expectStep = (page: Page, step: number) =>
  soon(async () => (await textOf(page, '.strip [aria-current=true]'))[0]?.replace(/\D/, '')).toBe(String(step));

/** Where a shape lies in its picture, from 0 to 1, and its extent in units of that picture's side. Strokes do not count. */
export const extentOf = (page: Page, selector: string) =>
  page.locator(selector).evaluate((shape: SVGGraphicsElement) => {
    const [box, matrix, frame] = [
      shape.getBBox(),
      shape.getScreenCTM()!,
      shape.closest('figure')!.getBoundingClientRect(),
    ];
    const [a, b] = [0, 1].map((end) =>
      new DOMPoint(box.x + end * box.width, box.y + end * box.height).matrixTransform(matrix),
    );
    const [x, y] = [(a.x + b.x) / 2 - frame.x, (a.y + b.y) / 2 - frame.y].map((at) => at / frame.width);
    return { x, y, width: Math.abs(b.x - a.x) / frame.width, height: Math.abs(b.y - a.y) / frame.width };
  });

/** Cases c0, c1, …, each with a smaller initial mask than the one before. */
export function shrinkingCases(count: number) {
  const { folder, entry } = phantomFiles();
  const cases = [...Array(count).keys()].map((at) => {
    folderOf({ [`${at}.nii`]: nifti(boxVolume([30, 4, 15], [37 - 2 * at, 10 - at, 20], 1, GRID)) }, folder);
    return { ...entry, name: `c${at}`, initial: join(folder, `${at}.nii`) };
  });
  return { folder, cases };
}

export const tableOf = (file: string): Record<string, string>[] => parse(readFileSync(file), { columns: true });

/** Points at the middle of a shape that Plotly has drawn. Plotly's own layer for the pointer lies over all of them. */
export async function pointAt(page: Page, shape: Locator) {
  await shape.evaluate((element) => element.scrollIntoView({ block: 'center' }));
  const { x, y, width, height } = (await shape.boundingBox())!;
  await page.mouse.move(x + width / 2, y + height / 2, { steps: 2 });
}

export async function clickAt(page: Page, shape: Locator) {
  await pointAt(page, shape);
  await page.mouse.down();
  await page.mouse.up();
}

/** The dots of each line, or the marks on it, in the first chart within `within`. */
export const dotsOf = (page: Page, within: string, line: number) =>
  page.locator(`${within} .subplot.xy .trace:has(.js-line):has(.point)`).nth(line).locator('.point');
export const marksIn = (page: Page, within: string) =>
  page.locator(`${within} .subplot.xy .trace:not(:has(.js-line)) .point`);

export const UID = '1.2.840.113619.2.55.3.604688119.969.1268071029.320.1234567890123';

/**
 * `slice-only` beside an editor that crashes at once, after a long log in colour. Its cause is another in the case UID.
 * That case starts above the target, and the other two are tagged alike.
 */
export async function crashingRun() {
  const { folder, cases } = shrinkingCases(3);
  const crash = `for (let line = 0; line < 60; line++) console.log('\\x1b[32mloading\\x1b[0m layer', line);
    console.log('\\x1b[31m' + (opened.case.length > 9 ? 'out of memory' : 'no weights for ' + opened.case) + '\\x1b[0m');
    await new Promise((done) => process.stdout.write('', done));
    process.exit(3);`;
  const tagged = cases.map((each, at) => ({
    ...each,
    name: at === 0 ? UID : each.name,
    tags: { site: at === 0 ? 'north' : 'south' },
  }));
  const editors = [{ name: 'crasher', spec: moduleEditor(crash, { accepts: ['sketch'] }) }, 'slice-only'];
  return runIn(folder, { cases: tagged, editors, target: 0.55, steps: 3 });
}
