// A small case, and hosts that are stopped after each test.
import { afterEach, expect } from 'vitest';
import { createHost } from '../../src/editing/create-host.js';
import { isFailure } from '../../src/editing/host.js';
import { Hosts } from '../../src/editing/hosts.js';
import { openCase } from '../../src/editing/open-case.js';
import { resolveEditor } from '../../src/editing/spec.js';
import { plainGrid } from '../../src/volume/grid.js';
import { anyLabel, mapLabels } from '../../src/volume/label-masks.js';
import { maskOfVoxels, voxelsOf } from '../../src/volume/mask.js';

export const size = [5, 4, 3] as const;
export const image = { size, data: Int16Array.from({ length: 60 }, (_, offset) => -offset) };

/** Masks in the row y = 1, z = 2, from the x of each label's voxels; and back. */
export const masksOf = (row: Record<number, number[]>) =>
  new Map(
    Object.entries(row).map(([label, xs]) => [
      Number(label),
      maskOfVoxels(
        xs.map((x) => [x, 1, 2]),
        size,
      ),
    ]),
  );
export const rowOf = ({ masks }) => Object.fromEntries(mapLabels(masks, (mask) => voxelsOf(mask).map(([x]) => x)));

export const binaryCase = { name: 'one', grid: plainGrid(size), image, initial: masksOf({ 1: [0] }).get(1)! };

export function labelCase(row: Record<number, number[]>) {
  const initial = masksOf(row);
  const names = mapLabels(initial, (_, label) => `organ ${label}`);
  return { ...binaryCase, initial: anyLabel(initial), labels: { names, initial, reference: initial } };
}

export const clickAt = (x: number, intent = 'add') => ({
  kind: 'click',
  intent,
  view: 'axial',
  axis: 2,
  slice: 2,
  strokes: [{ closed: false, voxels: [[x, 1, 2]], points_mm: [[x, 1, 2]] }],
  marks: [],
});

const hosts = [];
afterEach(async () => void (await Promise.all(hosts.splice(0).map((host) => host.stop()))));

export function hostOf(spec: string, editMs = 60_000) {
  hosts.push(createHost(resolveEditor(spec, '.'), { editMs, openMs: 60_000 }));
  return hosts.at(-1);
}

/** `click` edits the latest masks, or those that it is given. */
export async function sessionOn(spec: string, theCase = binaryCase, editMs = 60_000) {
  const warnings: string[] = [];
  hosts.push(new Hosts({ editMs, openMs: 60_000 }, (message) => warnings.push(message)));
  const host = hosts.at(-1).of(resolveEditor(spec, '.'));
  const session = await openCase(host, theCase, { seed: 7 });
  expect(isFailure(session), session.message).toBe(false);
  let [step, latest] = [0, theCase.labels?.initial ?? new Map([[1, theCase.initial]])];
  async function click(x: number, { label = 1, intent = 'add', masks = latest, undo = false } = {}) {
    const edited = await session.edit({ step: ++step, masks, label, interaction: clickAt(x, intent), undo });
    latest = edited.masks ?? latest;
    return edited;
  }
  /** The lines that the editor has printed since the last call. */
  const said = () => host.takeLog().trim().split('\n');
  return { host, session, click, said, warnings };
}
