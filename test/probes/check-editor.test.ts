import { join } from 'node:path';
import { quote } from 'shlex';
import { describe, expect, test } from 'vitest';
import { range } from '../../src/base/collections.js';
import { SLICE_GESTURES, type Editor } from '../../src/editing/contract.js';
import { inProcessHost } from '../../src/editing/in-process-host.js';
import { BUILT_IN_EDITORS } from '../../src/editing/spec.js';
import { runChecks } from '../../src/probes/check-editor/check.js';
import type { EditorCheck } from '../../src/probes/check-editor/result.js';
import type { Voxel } from '../../src/volume/grid.js';
import { checkEditor } from '../../src/workflows/check-editor.js';
import { expectRefusal, ROOT, segsim } from '../support/cli.js';
import { fileWith, moduleEditor, pythonEditor } from '../support/editors.js';
import { hasPython, PYTHON } from '../support/needs.js';
import { expectToFit } from '../support/schemas.js';

const faultsOf = ({ faults }: EditorCheck) => Object.fromEntries(Object.entries(faults).filter(([, fault]) => fault));

/** Checks in this process. `create` stands for starting a new one. */
function checked(create: () => Editor, settings = {}) {
  const timeouts = { editMs: 1, openMs: 1 };
  return runChecks({ createHost: () => inProcessHost(create()), timeouts, optionsFor: () => ({}), ...settings });
}

const faultsOfEditor = async (create: () => Editor) => faultsOf(await checked(create));

interface Pencil {
  accepts?: Editor['accepts'];
  at?: (voxel: Voxel) => number;
  value?: (wanted: number, old: number) => number;
  after?: (mask: Uint8Array) => Uint8Array | 'refused';
}

const [nx, ny, nz] = [72, 60, 48];
const xFastest = ([x, y, z]: Voxel) => x + nx * (y + ny * z);
const zFastest = ([x, y, z]: Voxel) => z + nz * (y + ny * x);

const pencil = ({
  accepts = ['sketch', 'click'],
  at = xFastest,
  value = (wanted) => wanted,
  after = (mask) => mask,
}: Pencil): Editor => ({
  name: 'pencil',
  accepts,
  open: () => ({
    edit(mask, { strokes, marks, intent }) {
      for (const voxel of [...strokes[0].voxels, ...marks])
        mask[at(voxel)] = value(+(intent === 'add'), mask[at(voxel)]);
      return after(mask);
    },
  }),
});

function rearranged(mask: Uint8Array, at: (voxel: Voxel) => number) {
  const result = new Uint8Array(mask.length);
  for (let from = mask.indexOf(1); from >= 0; from = mask.indexOf(1, from + 1)) {
    result[at([from % nx, Math.floor(from / nx) % ny, Math.floor(from / nx / ny)])] = 1;
  }
  return result;
}

test.each<[string, string, RegExp, Pencil]>([
  ['reads voxels as [z, y, x]', 'axes', /edit lands.*x and z swapped\./, { at: ([x, y, z]) => xFastest([z, y, x]) }],
  ['takes rows for columns', 'axes', /x and y swapped\./, { at: ([x, y, z]) => xFastest([y, x, z]) }],
  ['takes z to run fastest', 'axes', /x and z swapped\./, { at: zFastest, accepts: ['box'] }],
  ['counts y from the top', 'axes', /with y flipped\./, { at: ([x, y, z]) => xFastest([x, ny - 1 - y, z]) }],
  ['works in RAS', 'axes', /with x and y flipped\./, { at: ([x, y, z]) => xFastest([nx - 1 - x, ny - 1 - y, z]) }],
  ['writes z fastest', 'axes', /comes back with x and z swapped\./, { after: (mask) => rearranged(mask, zFastest) }],
  [
    'writes the slices backwards',
    'axes',
    /comes back with z flipped\./,
    { after: (mask) => rearranged(mask, ([x, y, z]) => xFastest([x, y, nz - 1 - z])) },
  ],
  ['always adds', 'intent', /intent is ignored/, { value: () => 1 }],
  ['always removes', 'intent', /asked to add, it never did/, { value: () => 0, accepts: ['lasso'] }],
  ['toggles', 'intent', /ignored or reversed/, { value: (_, old) => 1 - old }],
  ['drops the other object', 'locality', /far from the stroke/, { after: (mask) => mask.fill(0, mask.length / 2) }],
  ['sets a corner', 'locality', /1 voxel far from the stroke/, { after: (mask) => mask.fill(1, 0, 1) }],
  ['changes nothing', 'effect', /No edit corrected/, { value: (_, old) => old }],
  ['refuses everything', 'effect', /refused every edit/, { after: () => 'refused' }],
  ['throws', 'protocol', /Given a sketch to add in the axial view.*no model/, { after: () => expect.fail('no model') }],
])('an editor that %s fails only the check of its %s', async (_, check, words, fault) => {
  expect(await faultsOfEditor(() => pencil(fault))).toEqual({ [check]: expect.stringMatching(words) });
});

describe('a fault that one edit with one gesture does not show', () => {
  const editorOf = (accepts, open): Editor => ({ name: 'tool', accepts, open });
  const painted = (mask, { strokes, marks, intent }, [sx, sy] = [nx, ny]) => {
    for (const [x, y, z] of [...strokes[0].voxels, ...marks]) mask[x + sx * (y + sy * z)] = +(intent === 'add');
    return mask;
  };

  test.each<[string, RegExp, () => Editor]>([
    [
      'intent',
      /given a lasso and asked to remove/,
      () =>
        editorOf(['click', 'lasso'], () => ({
          edit: (mask, it) => painted(mask, it.kind === 'lasso' ? { ...it, intent: 'add' } : it),
        })),
    ],
    [
      'locality',
      /deep inside the object/,
      () =>
        editorOf(['click'], () => ({
          edit: (mask, it) => painted(mask.fill(0, xFastest([30, 41, 9]), xFastest([33, 41, 9])), it),
        })),
    ],
    [
      'locality',
      /undid the first/,
      () => editorOf(['click'], ({ mask }) => ({ edit: (_, it) => painted(mask.slice(), it) })),
    ],
    [
      'protocol',
      /second step/,
      () =>
        editorOf(['click'], () => ({ edit: (mask, it, { step }) => (step > 1 ? expect.fail() : painted(mask, it)) })),
    ],
    [
      'isolation',
      /State survives/,
      (first?) => editorOf(['click'], ({ size }) => ({ edit: (mask, it) => painted(mask, it, (first ??= size)) })),
    ],
    [
      'isolation',
      /State survives/,
      (kept = {}) =>
        editorOf(['scribble'], (opened) => ({
          edit: (mask, it) =>
            (kept[opened.case] = [...(kept[opened.case] ?? []), it]).reduce((all, one) => painted(all, one), mask),
        })),
    ],
  ])('fails %s with %s', async (check, words, create) => {
    expect(await faultsOfEditor(create)).toEqual({ [check]: expect.stringMatching(words) });
  });
});

describe('a spacing in reversed order', () => {
  const reversed = (editor: Editor): Editor => ({
    ...editor,
    open: (opened) => editor.open({ ...opened, spacing: opened.spacing.toReversed() }),
  });
  /** Paints a box whose half sides, in voxels, follow from the spacing. */
  const brush = (reachOf: (spacing) => number[], centreOf = (stroke) => stroke.voxels[0]): Editor => ({
    name: 'brush',
    accepts: ['click'],
    open: (opened) => ({
      edit(mask, { strokes, intent }, { maskView }) {
        const [reach, centre] = [reachOf(opened.spacing).map(Math.floor), centreOf(strokes[0], opened)];
        const [xs, ys, zs] = centre.map((at, axis) => range(2 * reach[axis] + 1).map((i) => at - reach[axis] + i));
        for (const z of zs) for (const y of ys) for (const x of xs) maskView.set(x, y, z, +(intent === 'add'));
        return mask;
      },
    }),
  });

  test.each([
    ['a brush in mm', brush((spacing) => spacing.map((mm) => 4 / mm))],
    ['a brush within the axial slice', brush(([x, y]) => [4 / x, 4 / y, 0])],
    ['a brush that takes pixels to be square', brush(([x]) => [4 / x, 4 / x, 0])],
    ['a reach across slices', brush(([, , z]) => [2, 2, 4 / z])],
  ])('is found in %s, which passes with the right order', async (_, editor) => {
    expect(await faultsOfEditor(() => editor)).toEqual({});
    expect(await faultsOfEditor(() => reversed(editor))).toEqual({ spacing: expect.stringMatching(/reversed order/) });
  });

  test.each(['variational', 'propagate'])('is found in %s', async (name) => {
    const { default: editor } = await import(`../../editors/${name}.ts`);
    expect(await faultsOfEditor(() => reversed(editor))).toEqual({ spacing: expect.stringMatching(/reversed order/) });
  });

  test('is named where it misplaces the points in mm', async () => {
    const centreOf = ({ points_mm: [point] }, { origin, spacing }) =>
      point.map((mm, axis) => Math.round((mm - origin[axis]) / spacing[axis]));
    const editor = reversed(brush(() => [1, 1, 1], centreOf));
    expect(await faultsOfEditor(() => editor)).toEqual({ axes: expect.stringMatching(/spacing in reversed order/) });
  });
});

test('results that differ between processes do not repeat', async () => {
  let processes = 0;
  const create = (shift = processes++) => pencil({ at: (voxel) => xFastest(voxel) + shift });
  expect(await faultsOfEditor(create)).toEqual({ repeatability: expect.stringMatching(/do not repeat/) });
});

describe('what an editor says of itself', () => {
  const cubeAt = (centre, reach) =>
    range((2 * reach + 1) ** 3).map((n) =>
      centre.map((at, axis) => at - reach + (Math.floor(n / (2 * reach + 1) ** axis) % (2 * reach + 1))),
    );
  const marked = ({ kind, strokes: [{ voxels }] }) =>
    kind === 'box3d'
      ? cubeAt(
          voxels[0].map((at, axis) => (at + voxels[1][axis]) >> 1),
          2,
        )
      : voxels;
  function paint(mask, it, value = it.intent === 'add' ? (it.label ?? 1) : 0, voxels = marked(it)) {
    for (const voxel of voxels) mask[xFastest(voxel)] = value;
    return mask;
  }
  const tool = (says, edit = (mask, it) => paint(mask, it), session = () => ({})) => ({
    name: 'tool',
    accepts: ['click'],
    ...says,
    open: (opened) => ({ edit: (mask, it, context) => edit(mask, it, opened, context), ...session(opened) }),
  });
  /** Paints the prompts that `kept` chooses into an empty mask. */
  const fromPrompts = (kept = (all) => all, says = {}) =>
    tool({ takesMask: false, ...says }, (mask, it, opened) => {
      (opened.prompts ??= []).push(it);
      return kept(opened.prompts).reduce((all, one) => paint(all, one), mask.fill(0));
    });
  const bright = ({ image }) => Uint8Array.from(image, (value) => +(value > 90));
  const keepsCopy = (heeds) =>
    tool({}, (mask, it, opened, { maskReplaced }) =>
      paint((opened.copy = heeds && maskReplaced ? mask : (opened.copy ?? mask)), it).slice(),
    );

  test.each([
    ['slicewise', tool({ slicewise: true })],
    ['box3d', tool({ accepts: ['box3d'] })],
    ['mask_replaced', keepsCopy(true)],
    ['memory', fromPrompts()],
    ['labels', tool({ labels: true })],
    ['labels', fromPrompts(undefined, { labels: true })],
    ['start', tool({ start: true }, undefined, (opened) => ({ start: () => bright(opened) }))],
  ])('a sound editor passes the check of %s', async (check, editor) => {
    expect(await checked(() => editor)).toMatchObject({ passed: true, faults: { [check]: null, channels: null } });
  });

  const inSlice = (it) => marked(it).filter((voxel) => voxel[2] === it.slice);

  test.each([
    [
      'slicewise',
      /in other slices/,
      tool({ slicewise: true }, (mask, it) => paint(mask, it, undefined, cubeAt(marked(it)[0], 1))),
    ],
    ['box3d', /changed one slice/, tool({ accepts: ['box3d'] }, (mask, it) => paint(mask, it, undefined, inSlice(it)))],
    ['mask_replaced', /brought back an object/, keepsCopy(false)],
    [
      'memory',
      /Use all prompts/,
      fromPrompts((all) =>
        all.filter((one, at) => one.intent === 'remove' || at === all.findLastIndex((each) => each.intent === 'add')),
      ),
    ],
    ['intent', /ignored or reversed/, fromPrompts((all) => all.map((one) => ({ ...one, intent: 'add' })))],
    ['locality', /takes_mask: false/, { ...fromPrompts(), takesMask: true }],
    ['labels', /returned label 1/, tool({ labels: true }, (mask, it) => paint(mask, { ...it, label: 1 }))],
    [
      'labels',
      /label 7, it wrote label 3/,
      tool({ labels: true }, (mask, it, { labels }) => paint(mask, { ...it, label: +Object.keys(labels)[0] })),
    ],
    [
      'labels',
      /voxels of label 7, which lies far/,
      tool({ labels: true }, (mask, it) =>
        paint(
          mask.map((value) => (value === it.label ? value : 0)),
          it,
        ),
      ),
    ],
    [
      'channels',
      /second channel/,
      tool({}, (mask, it, { image, images }) => ((images?.at(-1).image ?? image)[0] > 5 ? paint(mask, it) : mask)),
    ],
    ['start', /has no start/, tool({ start: true })],
    [
      'start',
      /comes back with x and z swapped/,
      tool({ start: true }, undefined, (opened) => ({ start: () => rearranged(bright(opened), zFastest) })),
    ],
  ])('a fault of %s is found: %s', async (check, words, editor) => {
    expect(await faultsOfEditor(() => editor)).toMatchObject({ [check]: expect.stringMatching(words) });
  });

  test('a model that answers only once it has a prompt of each kind passes', async () => {
    const model = tool({ takesMask: false }, (_, it, opened) => (it.intent === 'add' ? 'refused' : bright(opened)));
    expect(await checked(() => model)).toMatchObject({ passed: true });
  });

  test('a model that finds nothing in the generated scan gets no verdict', async () => {
    const { passed, faults, notes } = await checked(() => fromPrompts(() => []));
    expect([passed, faults, notes]).toEqual([false, { protocol: null }, [expect.stringContaining('one organ')]]);
  });

  test('a model that knows its labels and channels by name is checked with those', async () => {
    const sound = fromPrompts(undefined, { labels: true });
    const needing = (has) => ({
      ...sound,
      open: (opened) => (has(opened) ? sound.open(opened) : expect.fail('unknown name')),
    });
    const byLabels = needing(
      ({ labels }) => Object.keys(labels).length === 1 || Object.values(labels).includes('spleen'),
    );
    expect(await checked(() => byLabels)).toMatchObject({ passed: true, notes: [expect.stringContaining('--labels')] });
    expect((await checked(() => byLabels, { labelNames: ['liver', 'spleen'] })).faults.labels).toBeNull();
    const byChannels = needing(({ images }) => images?.[3].name === 't2');
    expect((await checked(() => byChannels, { channelNames: ['flair', 't1', 't1ce', 't2'] })).passed).toBe(true);
  });
});

test.each(SLICE_GESTURES)('a sound editor of %s raises no alarm', async (gesture) => {
  expect(await faultsOfEditor(() => pencil({ accepts: [gesture] }))).toEqual({});
});

test.each(BUILT_IN_EDITORS)('%s keeps the contract', async (name) => {
  const { default: editor } = await import(`../../editors/${name}.ts`);
  expect(await faultsOfEditor(() => editor)).toEqual({});
});

test('the command finds strokes that are kept from case to case, and exits with 1', () => {
  const { status, stdout } = segsim(['check-editor', moduleEditor('kept.push(...voxels); return paint(kept);')]);
  expect(stdout).toMatch(/ok +repeats its results\nFAULT +State survives into the next case/);
  expect(status).toBe(1);
  expectRefusal(segsim(['check-editor', 'slice-onyl']), 'slice-only');
});

test('options reach the editor, and a misspelt one is refused', () => {
  const template = join(ROOT, 'editors/templates/editor.ts');
  const { status, stdout } = segsim(['check-editor', template, '--option', 'max_pixels=0', '--json']);
  expectToFit('checkEditor.result', JSON.parse(stdout));
  expect([status, JSON.parse(stdout).faults.effect]).toEqual([1, expect.any(String)]);
  expectRefusal(segsim(['check-editor', 'variational', '--option', 'raech=2']), 'Did you mean "reach"');
});

describe.skipIf(!hasPython('numpy', 'skimage'))('Python', () => {
  const python = `exec:${quote(PYTHON)}`;

  test('output that is not flushed is found', async () => {
    const editor = pythonEditor(`out = open(1, "w")\nfor _ in open(0): out.write('{"type": "hello"}\\n')\nout.close()`);
    expect(faultsOf(await checkEditor(editor, { timeout: 1 }))).toEqual({ protocol: expect.stringMatching(/flushed/) });
  });

  test('the scikit-image example passes', async () => {
    expect(await checkEditor(`${python} -m segsim_watershed`)).toMatchObject({ passed: true });
  });

  test('a one-shot tool passes through the wrapper, and its failure is reported', async () => {
    const tool = fileWith(
      'poke.sh',
      `cp "$1" "$2" && [ "$6" = add ] && byte='\\001' || byte='\\000'
      at=$(( $(wc -c < "$2") - ${nx * ny * nz} + $3 + ${nx} * ($4 + ${ny} * $5) ))
      printf "$byte" | dd of="$2" bs=1 seek=$at conv=notrunc`,
    );
    const wrapper = `${python} -m segsim_one_shot --accepts click`;
    const check = await checkEditor(`${wrapper} --name poke sh ${quote(tool)} {mask} {output} {x} {y} {z} {intent}`);
    expect(check).toMatchObject({ passed: true, editor: { name: 'poke', needsImage: false } });
    expect((await checkEditor(`${wrapper} false {mask}`)).faults.protocol).toMatch(/false exited with code 1/);
  });
});
