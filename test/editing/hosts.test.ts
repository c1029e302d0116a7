import { spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import ndarray from 'ndarray';
import { describe, expect, test } from 'vitest';
import type { Editor, EditorSession, Interaction } from '../../src/editing/contract.js';
import type { EditorHost } from '../../src/editing/host.js';
import { inProcessHost } from '../../src/editing/in-process-host.js';
import { openCase } from '../../src/editing/open-case.js';
import { resolveEditor } from '../../src/editing/spec.js';
import { asOnlyLabel } from '../../src/volume/label-masks.js';
import { emptyMask, maskOfVoxels, type Mask } from '../../src/volume/mask.js';
import { ROOT, scratch } from '../support/cli.js';
import { ENDLESS_LOOP, fileWith, moduleEditor, programEditor, pythonEditor } from '../support/editors.js';
import { hasPython } from '../support/needs.js';
import { isRunning, until } from '../support/processes.js';
import { hostOf, image, size } from './support.js';

const [c, s] = [Math.cos(0.3), Math.sin(0.3)];
const grid = {
  size,
  spacingMm: [0.5, 0.7, 2.5],
  originMm: [10, -20, 30],
  direction: [c, -s, 0, s, c, 0, 0, 0, 1],
} as const;
const mask = maskOfVoxels([[2, 3, 1]], size);
const interaction: Interaction = {
  kind: 'click',
  intent: 'add',
  view: 'coronal',
  axis: 1,
  slice: 1,
  strokes: [{ closed: false, voxels: [[4, 1, 2]], points_mm: [[1, 2, 3]] }],
  marks: [],
};
const theCase = { name: 'one', grid, image, initial: mask };
const open = (host: EditorHost) => openCase(host, theCase, { seed: 7, options: { gain: 2 } });
const request = { step: 1, masks: asOnlyLabel(mask), label: 1, interaction, undo: false };
const edited = (result: Mask, refused = false) => ({
  masks: asOnlyLabel(result),
  refused,
  editorMs: expect.any(Number),
});
const clicked = edited(
  maskOfVoxels(
    [
      [2, 3, 1],
      [4, 1, 2],
    ],
    size,
  ),
);

async function opened(spec: string, editMs?: number) {
  const host = hostOf(spec, editMs);
  const session = await open(host);
  expect(session.message).toBeUndefined();
  return { host, session };
}

describe("what a module's edit returns", () => {
  async function outcomeOf(edit: (...given: Parameters<EditorSession['edit']>) => unknown) {
    const host = inProcessHost({ name: 'test', accepts: ['click'], open: () => ({ edit }) } as Editor);
    return (await open(host)).edit(request);
  }

  test.each<[string, Parameters<typeof outcomeOf>[0]]>([
    ['the array, with any value but 0 as foreground', (dense) => dense.fill(255, 49, 50)],
    ['its view', (_, __, { maskSlice, maskView }) => (maskSlice.set(4, 2, 1), maskView)],
    ['a view with z fastest', () => ndarray(new Uint8Array(60).fill(1, 34, 35).fill(1, 53, 54), [5, 4, 3])],
    ['a patch', () => ({ start: [3, 1, 2], size: [2, 1, 1], data: Uint8Array.of(0, 1) })],
  ])('%s is taken', async (_, edit) => expect(await outcomeOf(edit)).toEqual(clicked));

  test('a refusal keeps the mask, even one that was scribbled on', async () => {
    expect(await outcomeOf((dense) => (dense.fill(1), 'refused'))).toEqual(edited(mask, true));
  });

  test.each([
    [undefined, /returned undefined; it must return the mask/],
    [new Uint8Array(59), /59 values for the mask of 5×4×3 = 60 voxels/],
    [new Float32Array(60).fill(NaN), /Float32Array.*NaN.*must be a Uint8Array/],
    [ndarray(new Uint8Array(60), [3, 4, 5]), /shape 3×4×5, but the grid is 5×4×3/],
    [{ start: [4, 0, 0], size: [2, 1, 1], data: new Uint8Array(2) }, /reaches off the grid/],
    [{ start: [NaN, 0, 0], size: [2, 1, 1], data: new Uint8Array(2) }, /NaN.*three whole numbers/],
    [{ start: [0, 0, 0], size: [2, 1, 1], data: new Uint8Array(3) }, /3 values for a patch/],
  ])('a bad result (%#) is a failure in plain words', async (result, words) => {
    expect(await outcomeOf(() => result)).toEqual({ failure: 'editor-failed', message: expect.stringMatching(words) });
  });
});

test('a session that borrows the mask gets one array, which holds the mask of each step', async () => {
  const seen: { array: Uint8Array; set: number[] }[] = [];
  const edit = (array: Uint8Array) => {
    seen.push({ array, set: [...array.keys()].filter((offset) => array[offset]) });
    return 'refused' as const;
  };
  const host = inProcessHost({ name: 'test', accepts: ['click'], open: () => ({ borrowsMask: true, edit }) });
  const session = await open(host);
  for (const next of [mask, clicked.masks.get(1)!, emptyMask(size), mask])
    await session.edit({ ...request, masks: asOnlyLabel(next) });
  expect(seen.map(({ set }) => set)).toEqual([[37], [37, 49], [], [37]]);
  expect(new Set(seen.map(({ array }) => array)).size).toBe(1);
});

test('a module gets the case, its slices and its options, and each step has its own log', async () => {
  const { host, session } = await opened(
    moduleEditor(`console.log(opened.case, opened.seed, opened.options.gain, opened.imageView.get(1, 2, 1));
      console.log(context.step, context.undo, context.imageSlice.get(4, 2), opened.image.buffer.byteLength);
      if (context.undo) console.log('.'.repeat(2e6), 'end');
      return paint();`),
  );
  expect(await session.edit(request)).toEqual(clicked);
  expect(host.takeLog()).toBe('one 7 2 -31\n1 false -49 120\n');
  await session.edit({ ...request, step: 2, undo: true });
  expect(host.takeLog()).toMatch(/^\[\d+ earlier characters left out\]\n\.{15000,16000} end\n$/);
  expect(await session.close()).toBeNull();
  expect(host.takeLog()).toBe('');
});

test.each([
  ['export default {', /does not load/],
  ['export const editor = {};', /default export/],
  ["export default { name: 'a', accepts: 'sketch', open() {} };", /"accepts" must be a list/],
])('the module `%s` fails at hello', async (source, words) => {
  const host = hostOf(fileWith('editor.ts', source));
  expect(await host.hello()).toMatchObject({ failure: 'editor-failed', message: expect.stringMatching(words) });
});

test('a program gets raw NRRD files in a private folder, which is removed', async () => {
  const { host, session } = await opened(
    programEditor(`console.log('{"type":"progress"}'); console.error(JSON.stringify({ ...opened, undo: request.undo }));
      const bytes = fs.readFileSync(request.mask);
      bytes[bytes.length - 60 + 49] = 1;
      fs.writeFileSync(request.mask, bytes);
      fs.renameSync(request.mask, request.output);
      say({ type: 'done' });`),
  );
  expect(await host.hello()).toMatchObject({ name: 'test', version: null, accepts: ['click', 'scribble'] });
  expect(await session.edit({ ...request, undo: true })).toEqual(clicked);
  const lines = host.takeLog().trim().split('\n');
  expect(lines).toContain('{"type":"progress"}');
  const seen = JSON.parse(lines.find((line) => line.includes('"open"'))!);
  expect(seen).toMatchObject({ case: 'one', seed: 7, size, spacing: grid.spacingMm, options: { gain: 2 }, undo: true });
  expect(readFileSync(seen.image).subarray(-120)).toEqual(Buffer.from(image.data.buffer));
  const folder = dirname(dirname(seen.image));
  expect(statSync(folder).mode & 0o777).toBe(0o700);
  await host.stop();
  expect(existsSync(folder)).toBe(false);
});

const NRRD = 'NRRD0004\\ntype: uint8\\ndimension: 3\\nsizes: 2 1 1\\nspacings: 9 9 9\\nencoding: raw\\n\\n';
const writing = (text: string) => `fs.writeFileSync(request.output, '${text}'); say({ type: 'done' });`;

test.each([
  [moduleEditor, "throw new Error('no model');", 'editor-failed', /failed in "edit": no model/],
  [moduleEditor, 'process.exit(3);', 'editor-failed', /exited with code 3 before it answered "edit"/],
  [moduleEditor, 'for (;;);', 'editor-timeout', /did not answer "edit" within 0.5 s$/],
  [programEditor, "process.kill(process.pid, 'SIGKILL');", 'editor-failed', /ended by SIGKILL/],
  [programEditor, "say({ type: 'error', message: 'no GPU' });", 'editor-failed', /no GPU/],
  [programEditor, "say({ type: 'ready' });", 'editor-failed', /with "ready", not "done" or "refused"/],
  [programEditor, "say({ type: 'done' });", 'editor-failed', /output file is missing/],
  [programEditor, writing(`${NRRD}11`), 'editor-failed', /output cannot be used.*(grid|lattice)/],
  [programEditor, writing('hello'), 'editor-failed', /output cannot be used/],
  [programEditor, '', 'editor-timeout', /within 0.5 s$/],
])(
  'a fault (%#) ends the process and its children, and the next case gets a new one',
  async (kind, fault, failure, words) => {
    const source = `const { spawn } = process.getBuiltinModule('node:child_process');
    console.log('%d %d', process.pid, spawn('sleep', ['600'], { stdio: 'inherit' }).pid);
    ${fault}`;
    const { host, session } = await opened(kind(source), failure === 'editor-timeout' ? 500 : 60_000);
    expect(await session.edit(request)).toEqual({
      failure,
      message: expect.stringMatching(words),
      signal: /SIG\w+/.exec(fault)?.[0],
    });
    const pids = /^(\d+) (\d+)$/m.exec(host.takeLog())!.slice(1).map(Number);
    await until(() => !pids.some(isRunning));
    expect(await session.close()).toBeNull();
    expect(await open(host)).not.toHaveProperty('failure');
  },
);

test.each([
  { signal: 'SIGKILL', inThread: false },
  { signal: 'SIGINT', inThread: true },
] as const)('after $signal an editor in an endless loop leaves nothing', async ({ signal, inThread }) => {
  const [temporary, pidFile] = [scratch(), join(scratch(), 'pid')];
  const editor = moduleEditor(`writeFileSync(${JSON.stringify(pidFile)}, String(process.pid)); ${ENDLESS_LOOP}`, {
    top: "import { writeFileSync } from 'node:fs';",
  });
  const script = fileWith(
    'parent.mjs',
    `import { isMainThread, Worker } from 'node:worker_threads';
    import { createHost } from '${pathToFileURL(join(ROOT, 'dist/src/editing/create-host.js'))}';
    import { openCase } from '${pathToFileURL(join(ROOT, 'dist/src/editing/open-case.js'))}';
    if (${inThread} && isMainThread) new Worker(new URL(import.meta.url));
    else {
      const host = createHost({ kind: 'module', path: process.env.EDITOR_PATH }, { editMs: 1e6, openMs: 1e6 });
      const [theCase, request] = ${JSON.stringify([theCase, request])};
      const initial = { size: theCase.grid.size, runs: new Int32Array(0) };
      const session = await openCase(host, { ...theCase, initial, image: { data: new Uint8Array(60) } }, { seed: 0 });
      await session.edit({ ...request, masks: new Map([[1, initial]]) });
    }`,
  );
  const parent = spawn(process.execPath, [script], { env: { ...process.env, TMPDIR: temporary, EDITOR_PATH: editor } });
  const pid = await until(() => existsSync(pidFile) && Number(readFileSync(pidFile, 'utf8')));
  const left = () => readdirSync(temporary).filter((name) => name.startsWith('segsim-'));
  expect([isRunning(Number(pid)), left().length]).toEqual([true, 1]);
  parent.kill(signal);
  await until(() => !isRunning(Number(pid)) && left().length === 0);
});

test.each([
  ['variatonal', /Did you mean "variational"/],
  ['missing.ts', /missing\.ts: there is no such file/],
  ['tool.py', /exec:python3 tool\.py/],
  ['exec:', /no command/],
  ['exec:tool "open', /cannot be split/],
  ['exec:no-such-program --fast', /"no-such-program" is not on the PATH/],
  ['exec:./package.json', /not executable/],
])('the spec %s is refused', (spec, words) => expect(() => resolveEditor(spec, ROOT)).toThrow(words));

test('a command is split like a shell, but nothing is expanded', () => {
  expect(resolveEditor(`exec:sh 'a b' "c;d" $HOME`, ROOT)).toMatchObject({ command: ['sh', 'a b', 'c;d', '$HOME'] });
});

describe.skipIf(!hasPython('numpy'))('the Python helper', () => {
  test('gives a class its arrays as [z, y, x], and keeps prints out of the protocol', async () => {
    const { host, session } = await opened(
      pythonEditor(`
import os
from segsim_editor import REFUSED, serve
print("loading", end="", flush=True)
class Pencil:
    def __init__(self, case):
        self.case = case
    def edit(self, mask, it):
        os.write(1, b'{"type": "refused"}\\n')
        print(self.case.image_zyx[1, 2, 1], self.case.spacing_zyx_mm, mask[it.plane_zyx].shape, self.case.options)
        mask[it.drawn_zyx] = it.value
        return [mask, REFUSED, mask * 0.0, mask.T][it.step - 1]
    def close(self):
        print("closing")
serve(Pencil, name="pencil", accepts=["click"], needs_image=True, options={"gain": 1, "fast": True},
      ranges={"gain": (0, 5)})`),
    );
    expect(await host.hello()).toMatchObject({
      needsImage: true,
      options: { gain: 1, fast: true },
      ranges: { gain: [0, 5] },
    });
    expect(await session.edit(request)).toEqual(clicked);
    expect(host.takeLog()).toContain("-31 (2.5, 0.7, 0.5) (3, 5) {'gain': 2, 'fast': True}");
    expect(await session.edit({ ...request, step: 2 })).toEqual(edited(mask, true));
    expect(await session.edit({ ...request, step: 3 })).toEqual(edited(emptyMask(size)));
    const next = await open(host);
    expect(host.takeLog()).toContain('closing');
    expect(await next.edit({ ...request, step: 4 })).toMatchObject({
      message: expect.stringMatching(/shape \(5, 4, 3\)/),
    });
    expect(host.takeLog()).toContain('Traceback');
  });
});
