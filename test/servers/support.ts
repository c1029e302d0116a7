// A scan that shows any mix-up of axes, and the part that all stand-in servers share.
import { writeFileSync } from 'node:fs';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterEach, vi } from 'vitest';
import type { Interaction } from '../../src/editing/contract.js';
import { createHost } from '../../src/editing/create-host.js';
import { isFailure } from '../../src/editing/host.js';
import { openCase } from '../../src/editing/open-case.js';
import { resolveEditor } from '../../src/editing/spec.js';
import { fromDense } from '../../src/volume/dense.js';
import { plainGrid, voxelAt, voxelsIn, type Voxel } from '../../src/volume/grid.js';
import { anyLabel, asOnlyLabel, type LabelMasks } from '../../src/volume/label-masks.js';
import { emptyMask } from '../../src/volume/mask.js';
import { reordered } from '../../src/volume/orientation.js';
import { scratch } from '../support/cli.js';
import { nifti, onGrid, volumeOf } from '../support/volume-files.js';

export const GRID = { ...plainGrid([30, 24, 14], [0.8, 1.1, 2.5]), originMm: [-12, 30, 55] } as const;
/** How the files hold it: with two axes swapped and two flipped. */
export const STORED = reordered(GRID, [1, 0, 2], [true, false, true]);

const isIn = (voxel: Voxel, centre: number[], radius: number) =>
  Math.hypot(...voxel.map((value, axis) => value - centre[axis])) <= radius;
export const SPLEEN: Voxel = [8, 15, 5];
export const LIVER: Voxel = [19, 8, 8];
const labelAt = (voxel: Voxel) => (isIn(voxel, [...SPLEEN], 4.5) ? 1 : isIn(voxel, [...LIVER], 4) ? 2 : 0);
const brightnessAt = (voxel: Voxel) => [-50, 120, 200][labelAt(voxel)];

export const ball = (centre: Voxel, radius: number) =>
  fromDense(
    new Uint8Array(voxelsIn(GRID.size)).map((_, at) => Number(isIn(voxelAt(at, GRID.size), [...centre], radius))),
    GRID.size,
  );

export const EMPTY = emptyMask(GRID.size);
export const IMAGE = {
  size: GRID.size,
  data: new Int16Array(voxelsIn(GRID.size)).map((_, at) => brightnessAt(voxelAt(at, GRID.size))),
};

/** A folder with image.nii, the two labels in reference.nii, and a poor spleen in initial.nii. */
export function scanFolder() {
  const cwd = scratch();
  const write = (name: string, valueAt: (voxel: Voxel) => number | boolean, type = 'Uint8') =>
    writeFileSync(join(cwd, name), nifti(onGrid(volumeOf(GRID, valueAt), STORED), { type }));
  write('image.nii', brightnessAt, 'Int16');
  write('reference.nii', labelAt);
  write('initial.nii', (voxel) => isIn(voxel, [6, 16, 5], 3.5));
  const at = (name: string) => join(cwd, name);
  const files = { image: at('image.nii'), reference: at('reference.nii') };
  return { cwd, at, files, spleen: { ...files, name: 'spleen', initial: at('initial.nii'), label: 1 } };
}

export const prompt = (kind: string, intent: string, voxels: Voxel[], rest = {}) =>
  ({
    kind,
    intent,
    view: 'axial',
    axis: 2,
    slice: voxels[0][2],
    marks: [],
    strokes: [{ closed: kind === 'lasso', voxels, points_mm: [] }],
    ...rest,
  }) as Interaction;

export const click = (voxel: Voxel, intent = 'add') => prompt('click', intent, [voxel]);

const cleanUps: (() => unknown)[] = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
  vi.unstubAllEnvs();
});

/** An editor opened on the scan. `edit` carries the masks from step to step, and throws where the editor fails. */
export async function opened(
  spec: string,
  { masks = asOnlyLabel(EMPTY), names = undefined, options = {}, editMs = 20_000, openMs = 20_000, cwd = '.' } = {},
) {
  const host = createHost(resolveEditor(spec, cwd, { options }), { editMs, openMs });
  cleanUps.push(() => host.stop());
  const labels = names && { names: new Map(names), reference: masks, initial: masks };
  const session = await openCase(
    host,
    { name: 'scan', grid: GRID, image: IMAGE, initial: anyLabel(masks), labels },
    { seed: 0, options },
  );
  if (isFailure(session)) throw new Error(`${session.failure}: ${session.message}`);
  let [step, current]: [number, LabelMasks] = [0, masks];
  async function edit(interaction: Interaction, { label = 1, undo = false, from = current } = {}) {
    const edited = await session.edit({ step: ++step, masks: from, label, interaction, undo });
    if (isFailure(edited)) throw new Error(`${edited.failure}: ${edited.message}`);
    return (current = edited.masks);
  }
  return { host, session, edit };
}

export interface Asked {
  method: string;
  route: string;
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  body: Buffer;
}
export type Answer = { status?: number; headers?: Record<string, string>; body?: string | Uint8Array; json?: unknown };

/** What FastAPI answers to an HTTPException. */
export class Refusal {
  constructor(
    readonly status: number,
    readonly detail: string,
    readonly headers = {},
  ) {}
}

export function check(condition: unknown, status: number, detail: string): asserts condition {
  if (!condition) throw new Refusal(status, detail);
}

/** A server on loopback. Where its `fault` gives an answer, 'hang' or 'drop', that replaces the handler's. */
export async function standIn(handle: (asked: Asked) => Answer | Promise<Answer>) {
  const asked: Asked[] = [];
  const server = createServer(async (request, response) => {
    const { pathname: route, searchParams: query } = new URL(request.url!, 'http://localhost');
    const body = await buffer(request).catch(() => Buffer.alloc(0));
    const each = { method: request.method!, route, query, headers: request.headers, body };
    asked.push(each);
    const answer = await (async () => self.fault(each) ?? handle(each))().catch((error) =>
      error instanceof Refusal
        ? { ...error, json: { detail: error.detail } }
        : { status: 500, body: `Internal Server Error: ${error}` },
    );
    if (answer === 'drop') request.socket.destroy();
    else if (answer !== 'hang')
      response.writeHead(answer.status ?? 200, answer.headers).end(answer.body ?? JSON.stringify(answer.json));
  });
  const listen = (port: number) => new Promise<void>((resolve) => server.listen(port, '127.0.0.1', resolve));
  await listen(0);
  const { port } = server.address() as AddressInfo;
  const self = {
    address: `http://127.0.0.1:${port}`,
    asked,
    routes: () => asked.map(({ route }) => route),
    fault: (() => undefined) as (asked: Asked) => Answer | 'hang' | 'drop' | undefined,
    stop: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
    restart: () => listen(port),
  };
  cleanUps.push(self.stop);
  return self;
}

/** A fault that strikes the first request whose route starts so. */
export function once(route: string, answer: () => Answer | 'hang' | 'drop' | undefined) {
  let isSpent = false;
  return (asked: Asked) => {
    if (isSpent || !asked.route.startsWith(route)) return undefined;
    isSpent = true;
    return answer();
  };
}

/** The toy model of the stand-ins: a click sets the voxels near it that are as bright as its own. */
export function spread(
  target: Uint8Array,
  image: ArrayLike<number>,
  [nx, ny, nz]: readonly number[],
  [cx, cy, cz]: readonly number[],
  value: number,
) {
  const brightness = image[cx + nx * (cy + ny * cz)];
  for (let z = Math.max(cz - 3, 0); z < Math.min(cz + 4, nz); z++)
    for (let y = Math.max(cy - 3, 0); y < Math.min(cy + 4, ny); y++)
      for (let x = Math.max(cx - 3, 0); x < Math.min(cx + 4, nx); x++)
        if (Math.abs(image[x + nx * (y + ny * z)] - brightness) < 40) target[x + nx * (y + ny * z)] = value;
}
