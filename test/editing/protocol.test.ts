// Programs that keep to the protocol only loosely, the exchange of changes, and the rules of Windows.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { quote } from 'shlex';
import { describe, expect, test } from 'vitest';
import { wordsOf } from '../../src/editing/command.js';
import { splitLine } from '../../src/editing/lines.js';
import { openCase } from '../../src/editing/open-case.js';
import { resolveEditor } from '../../src/editing/spec.js';
import { readChanges } from '../../src/formats/exchange.js';
import { toLabelArray } from '../../src/formats/label-array.js';
import { fromDense } from '../../src/volume/dense.js';
import { plainGrid } from '../../src/volume/grid.js';
import { ROOT, scratch } from '../support/cli.js';
import { fileWith, programEditor, pythonEditor } from '../support/editors.js';
import { hasPython, PYTHON } from '../support/needs.js';
import { binaryCase, hostOf, image, labelCase, masksOf, rowOf, sessionOn, size } from './support.js';

const PAINT = `const bytes = fs.readFileSync(request.mask);
  bytes[bytes.length - 15 + request.interaction.strokes[0].voxels[0][0]] = 1;
  const done = () => (fs.writeFileSync(request.output, bytes), say({ type: 'done' }));`;

test.each([
  ['{"type":"done"}', '', { type: 'done' }],
  ['\r 50%|█ |\r100%|██| {"loss": 3}{"type": "done"}\r', '\r 50%|█ |\r100%|██| {"loss": 3}', { type: 'done' }],
  ['...{"type":"hello","options":{"a":1}}', '...', { type: 'hello', options: { a: 1 } }],
  ['{"type":"done"} and more', '{"type":"done"} and more', null],
])('the line %j is split into its text and its object', (line, text, object) => {
  expect(splitLine(line)).toEqual({ text, object });
});

test('a progress bar without a line end hides no answer', async () => {
  const { click, said } = await sessionOn(programEditor(`${PAINT} process.stdout.write('\\r100%|##|'); done();`));
  expect(rowOf(await click(2))).toEqual({ 1: [0, 2] });
  expect(said()).toEqual(['100%|##|']);
});

test('a log line that announces an answer does not count as a second one', async () => {
  const announce =
    "const type = request.step === 1 ? 'refused' : 'done'; console.log('sending', JSON.stringify({ type }));";
  const answer = 'setTimeout(request.step === 1 ? () => say({ type }) : done, 100 * request.step);';
  const { click } = await sessionOn(programEditor(`${PAINT} ${announce} ${answer}`));
  expect([(await click(1)).refused, rowOf(await click(2))]).toEqual([true, { 1: [0, 2] }]);
});

test.each(['path.dirname(request.mask)', 'path.dirname(path.dirname(request.mask))'])(
  'an editor may clear away the folder %s',
  async (folder) => {
    const clear = `fs.rmSync(${folder}, { recursive: true }); say({ type: 'refused' });`;
    const editor = programEditor(`${PAINT} if (request.step === 1) { ${clear} } else done();`, {
      top: "const path = require('node:path');",
    });
    const { click, session } = await sessionOn(editor);
    await click(1);
    expect([rowOf(await click(2)), await session.close()]).toEqual([{ 1: [0, 2] }, null]);
  },
);

describe('a second answer that comes with the next request', () => {
  const late = (type: string) =>
    programEditor(`${PAINT} setTimeout(done, 100);`, {
      top: `let edits = 0;
      process.stdin.prependListener('data', (text) => {
        if (/"edit"|"close"/.test(text) && edits++ > 0) say({ type: '${type}' });
      });`,
    });

  test('is passed over where it is "done"', async () => {
    const { click, session } = await sessionOn(late('done'));
    await click(1);
    expect([rowOf(await click(2)), await session.close()]).toEqual([{ 1: [0, 1, 2] }, null]);
  });

  test('fails the trial where it was taken for a refusal', async () => {
    const { click } = await sessionOn(late('refused'));
    await click(1);
    await click(2);
    await new Promise((resolve) => setTimeout(resolve, 500));
    expect((await click(3)).message).toMatch('answered a step twice');
  });
});

test('an error in answer to "open" is followed by "close"', async () => {
  const top = `say = (message) => {
    if (message.type === 'closed') console.error('closed');
    console.log(JSON.stringify(message.type === 'ready' ? { type: 'error', message: 'no GPU' } : message));
  };`;
  const host = hostOf(programEditor('', { top }));
  expect((await openCase(host, binaryCase, { seed: 0 })).message).toMatch('no GPU');
  expect(host.takeLog()).toBe('closed\n');
});

test.each([
  [[0, 2], /8 bytes are no list of runs/],
  [[58, 61, 1], /from 58 to 61/],
  [[4, 6, 1, 5, 7, 1], /from 5 to 7/],
])('the changes %j are refused', (numbers, words) => {
  const file = join(scratch(), 'changes.bin');
  writeFileSync(file, Int32Array.from(numbers));
  expect(() => readChanges(file, masksOf({ 1: [] }), plainGrid(size))).toThrow(words);
});

describe.skipIf(!hasPython('numpy'))('Python', () => {
  test('changes carry any label map both ways, whatever the editor does with its array', async () => {
    const editor = pythonEditor(`
import numpy as np
import segsim_editor
segsim_editor._Mirror.BLOCK = 16
kept = []
def edit(mask, it, case):
    assert all(np.array_equal(view, copy) for view, copy in kept)
    answer, how = np.roll(mask, 7), it.drawn_zyx[2][0]
    mask[...] = answer if how < 2 else 2
    if how == 1:
        kept.append((mask[1:], mask[1:].copy()))
    return [mask, mask, np.asfortranarray(answer), answer.astype(float), "refused"][how]
segsim_editor.serve(edit, name="roll", accepts=["click"], labels=True)`);
    const { click } = await sessionOn(editor, labelCase({ 2: [0], 7: [4] }));
    const maps = fc.array(fc.constantFrom(0, 0, 2, 2, 7), { minLength: 60, maxLength: 60 });
    const property = fc.asyncProperty(maps, fc.nat(4), async (map, how) => {
      const masks = new Map(
        [2, 7].map((label) => [
          label,
          fromDense(
            Uint8Array.from(map, (value) => +(value === label)),
            size,
          ),
        ]),
      );
      const edited = await click(how, { label: 2, masks });
      expect([...toLabelArray(edited.masks, size)]).toEqual(how === 4 ? map : [...map.slice(-7), ...map.slice(0, -7)]);
    });
    await fc.assert(property, { seed: 2104, numRuns: 80 });
  });

  test('a one-shot tool may take label maps and channels', async () => {
    const tool = `sh -c 'cp $0 $1; echo $2; head -2 $3' {mask} {output} {label} {image-t1}`;
    const channels = [
      { name: 'flair', image },
      { name: 't1', image: { size, data: new Float32Array(60) } },
    ];
    const spec = `exec:${quote(PYTHON)} -m segsim_one_shot --accepts click --labels ${tool}`;
    const { click, said } = await sessionOn(spec, { ...labelCase({ 2: [0], 300: [4] }), channels });
    expect(rowOf(await click(1, { label: 300 }))).toEqual({ 2: [0], 300: [4] });
    expect(said()).toEqual(['300', 'NRRD0004', 'type: float']);
  });

  test('the one-shot wrapper reads UTF-8 in any locale', async () => {
    const tool = fileWith('tool.py', 'import shutil, sys; print(ascii(sys.argv[3])); shutil.copy(*sys.argv[1:3])');
    const wrapper = `env PYTHONUTF8=1 PYTHONIOENCODING=cp1252 ${quote(PYTHON)} -m segsim_one_shot --accepts click`;
    const spec = `exec:${wrapper} ${quote(PYTHON)} ${quote(tool)} {mask} {output} {case}`;
    const { click, said } = await sessionOn(spec, { ...binaryCase, name: 'Müller' });
    await click(1);
    expect(said()).toEqual(["'M\\xfcller'"]);
  });
});

describe('on Windows', () => {
  test.each([
    [String.raw`.venv\Scripts\python tool.py`, [String.raw`.venv\Scripts\python`, 'tool.py']],
    [
      String.raw`"C:\Program Files\t.exe" --in "D:\a b\" 'E:\c'`,
      [String.raw`C:\Program Files\t.exe`, '--in', 'D:\\a b\\', 'E:\\c'],
    ],
    [String.raw`\\server\share\t "it's"`, [String.raw`\\server\share\t`, "it's"]],
  ])('%s keeps its backslashes', (line, words) => expect(wordsOf(line, 'win32')).toEqual(words));

  test('a .cmd program is started through cmd.exe', () => {
    const program = fileWith('tool.cmd', '');
    const script = `Object.defineProperty(process, 'platform', { value: 'win32' });
      const { default: processes } = await import('node:child_process');
      processes.spawn = (...given) => { throw given.slice(0, 2); };
      const { startProcessGroup } = await import('${pathToFileURL(join(ROOT, 'dist/src/editing/process-group.js'))}');
      try { startProcessGroup(['./tool.cmd', 'a&b'], {}); } catch (given) { console.log(given.flat().join(' ')); }`;
    const options = { cwd: dirname(program), encoding: 'utf8', env: { ...process.env, TEMP: scratch() } } as const;
    const { stdout, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', script], options);
    expect(stdout, stderr).toMatch(/^cmd\.exe .*\/c ".*tool\.cmd.*a\^?&b/m);
  });
});

test('elsewhere, a path with backslashes is named as it was written', () => {
  expect(() => resolveEditor(String.raw`exec:.venv\Scripts\python tool.py`, ROOT)).toThrow(
    String.raw`".venv\Scripts\python"`,
  );
});
