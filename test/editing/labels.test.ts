// Label maps, channels and predictions, through each way to host an editor.
import { describe, expect, test } from 'vitest';
import { fileWith, programEditor, pythonEditor } from '../support/editors.js';
import { hasPython } from '../support/needs.js';
import { binaryCase, image, labelCase, masksOf, rowOf, sessionOn, size } from './support.js';

// Each editor paints its click, predicts the voxel x = 4, and prints what it is told.
const inModule = (says: object, value = 'interaction.label ?? 1') =>
  fileWith(
    'editor.mjs',
    `import { promptsSoFar } from 'segsim/editor';
    export default { name: 'pen', accepts: ['click'], ...${JSON.stringify(says)}, open(opened) {
      let prompts = [];
      console.log('open', ...Object.values(opened.labels ?? {}), ...(opened.images ?? []).map((each) => each.name + each.image[1]));
      return {
        start: () => opened.mask.fill(1, 49, 50),
        edit(mask, interaction, context) {
          const [x] = interaction.strokes[0].voxels[0];
          if (x === 3 && interaction.intent === 'remove') throw new Error('no model');
          prompts = promptsSoFar(prompts, x, context);
          console.log('prompts', prompts.join(' '), context.maskReplaced ? 'replaced' : 'own');
          mask[45 + x] = interaction.intent === 'add' ? ${value} : 0;
          return mask;
        },
        close: () => console.log('close'),
      };
    } };`,
  );

const inPython = (says: object, value = 'it.label') =>
  pythonEditor(`
import json
from segsim_editor import serve
class Pen:
    def __init__(self, case):
        self.case = case
        print("open", *case.labels.values(), *(f"{name}{each[0, 0, 1]}" for name, each in case.images_zyx.items()))
    def start(self):
        self.case.initial_mask_zyx[2, 1, 4] = 1
        return self.case.initial_mask_zyx
    def edit(self, mask, it):
        if it.drawn_zyx[2][0] == 3 and it.intent == "remove":
            raise ValueError("no model")
        print("prompts", *(each.drawn_zyx[2][0] for each in self.case.prompts), "replaced" if it.mask_replaced else "own")
        mask[it.drawn_zyx] = ${value} if it.intent == "add" else 0
        return mask
    def close(self):
        print("close")
serve(Pen, name="pen", accepts=["click"], **json.loads('${JSON.stringify(says)}'))`);

describe.each([
  { kind: 'a module', editorOf: inModule, runs: true },
  { kind: 'the Python helper', editorOf: inPython, runs: hasPython('numpy') },
])('$kind', ({ editorOf, runs }) => {
  const check = test.skipIf(!runs);

  check('that knows labels gets the map, the names and every channel', async () => {
    const second = { size, data: new Float64Array(60).fill(0.5) };
    const channels = [
      { name: 'flair', image },
      { name: 't1', image: second },
    ];
    const theCase = { ...labelCase({ 2: [0, 1], 7: [4], 300: [] }), channels };
    const { click, said } = await sessionOn(editorOf({ labels: true }), theCase);
    const edited = await click(1, { label: 300 });
    expect(rowOf(edited)).toEqual({ 2: [0], 7: [4], 300: [1] });
    expect(edited.masks.get(7)).toBe(theCase.labels.initial.get(7));
    expect(rowOf(await click(0, { label: 2, intent: 'remove' }))).toEqual({ 2: [], 7: [4], 300: [1] });
    expect(rowOf(await click(2, { label: 7, masks: edited.masks, undo: true }))).toEqual({
      2: [0],
      7: [2, 4],
      300: [1],
    });
    expect(said()).toEqual([
      'open organ 2 organ 7 organ 300 flair-1 t10.5',
      'prompts 1 own',
      'prompts 1 0 own',
      'prompts 1 2 replaced',
    ]);
  });

  check('that does not has a session for each label, which hears of its own undo', async () => {
    const { session, click, said } = await sessionOn(editorOf({}), labelCase({ 2: [0], 5: [], 7: [4] }));
    const first = await click(1, { label: 2 });
    await click(2, { label: 2 });
    expect(rowOf(await click(1, { label: 7, masks: first.masks, undo: true }))).toEqual({ 2: [0], 5: [], 7: [1, 4] });
    expect(rowOf(await click(3, { label: 2 }))).toEqual({ 2: [0, 3], 5: [], 7: [1, 4] });
    expect(rowOf(await click(4, { label: 7, intent: 'remove' }))).toEqual({ 2: [0, 3], 5: [], 7: [1] });
    await session.close();
    expect(said().join(', ')).toBe(
      'open, prompts 1 own, prompts 1 2 own, open, prompts 1 own, prompts 1 3 replaced, prompts 1 4 own, close, close',
    );
  });

  check('makes its own prediction, and is closed after an exception', async () => {
    const { session, click, said } = await sessionOn(editorOf({ start: true }));
    const { masks } = await session.start();
    expect(rowOf({ masks })).toEqual({ 1: [0, 4] });
    await click(1, { masks });
    expect(said()).toEqual(['open', 'prompts 1 own']);
    expect(await click(3, { intent: 'remove' })).toMatchObject({ message: expect.stringContaining('no model') });
    expect(said().at(-1)).toBe('close');
  });

  check('fails with a label that it was not told of', async () => {
    const { click } = await sessionOn(editorOf({ labels: true }, '9'), labelCase({ 2: [0], 7: [4] }));
    expect((await click(1, { label: 2 })).message).toMatch('returned label 9, but it was told only of 2, 7');
  });

  check('has several values joined, with one warning', async () => {
    const { click, warnings } = await sessionOn(editorOf({}, '9'));
    await click(1);
    expect(rowOf(await click(2))).toEqual({ 1: [0, 1, 2] });
    expect(warnings).toEqual([expect.stringContaining('pen returned several values, which were joined')]);
  });
});

const ECHO = `console.error('edit', request.step, request.interaction.strokes[0].voxels[0][0], request.undo ?? false, opened.image);
  fs.renameSync(request.mask, request.output); say({ type: 'done' });`;

test('a program with one session at a time is given a label’s earlier prompts again, and the same image file', async () => {
  const { click, said } = await sessionOn(programEditor(ECHO), labelCase({ 2: [0], 7: [4] }));
  await click(1, { label: 2 });
  await click(3, { label: 7, undo: true });
  await click(2, { label: 2 });
  const lines = said().map((line) => line.split(' '));
  expect(lines.map((words) => words.slice(1, 4).join(' '))).toEqual([
    '1 1 false',
    '2 3 false',
    '1 1 false',
    '3 2 true',
  ]);
  expect(new Set(lines.map((words) => words[4])).size).toBe(1);
});

test('a binary case sends a plain program the fields of protocol 1, and mask_replaced', async () => {
  const { click, said } = await sessionOn(
    programEditor(
      `for (const each of [opened, request, request.interaction]) console.error(Object.keys(each).sort().join(' ')); say({ type: 'refused' });`,
    ),
  );
  await click(1);
  expect(said()).toEqual([
    'case direction image mask options origin seed size spacing type',
    'interaction mask output step type',
    'axis intent kind marks slice strokes view',
  ]);
  await click(1, { masks: masksOf({ 1: [3] }) });
  expect(said()[1]).toBe('interaction mask mask_replaced output step type');
});

test('an editor that does not say so cannot start', async () => {
  const { session } = await sessionOn('slice-only', binaryCase);
  expect((await session.start()).message).toMatch('cannot start by itself');
});
