// When two runs have the same inputs, and what lockstep gives the editor.
import { expect, test } from 'vitest';
import { quiet } from '../../src/base/input-error.js';
import { generateCase } from '../../src/cases/phantom.js';
import { inProcessHost } from '../../src/editing/in-process-host.js';
import { editorNotes } from '../../src/gate/editor-identity.js';
import { lockstepTrial } from '../../src/gate/lockstep-trial.js';
import { differencesInTerms } from '../../src/gate/pairing.js';
import { caseRecordOf, sha256 } from '../../src/runs/manifest.js';
import { changedInputs, reloadCase } from '../../src/runs/reload.js';
import { DEFAULT_SETTINGS } from '../../src/runs/settings.js';
import { effortOf } from '../../src/user/effort.js';
import { resolveUser } from '../../src/user/named.js';
import { editorThat, trialOn } from '../support/trials.js';

const source = { name: 'a', generate: { small: true } };
const theCase = generateCase('a', source.generate);
const record = caseRecordOf(theCase, source);
const withImage = (data) => caseRecordOf({ ...theCase, image: { ...theCase.image, data } }, source);

test('the same values in another data type are the same image, also for a hash of format 1', () => {
  const values = Int16Array.from(theCase.image.data);
  const released = { ...record, hashes: { ...record.hashes, image: sha256(values), imageValues: undefined } };
  for (const Type of [Int16Array, Int32Array, Float32Array, Float64Array]) {
    const other = withImage(Type.from(values));
    expect([withImage(Float64Array.from(values)), released].map((each) => changedInputs(each, other))).toEqual([
      [],
      [],
    ]);
  }
  const floats = Float32Array.from(values);
  expect(
    changedInputs({ ...released, hashes: { ...released.hashes, image: sha256(floats) } }, withImage(floats)),
  ).toEqual([]);
  floats[floats.length - 1] += 0.25;
  expect(changedInputs(withImage(values), withImage(floats.slice()))).toEqual(['image']);
  expect(changedInputs(withImage(floats.slice()), withImage(Float64Array.from(floats)))).toEqual([]);
});

test.each(['size', 'spacingMm', 'originMm', 'direction'])('a reloaded case with another %s is refused', async (key) => {
  const moved = (by: number) => ({
    ...record,
    grid: { ...record.grid, [key]: record.grid[key].with(2, record.grid[key][2] + by) },
  });
  await expect(reloadCase(moved(0.01), quiet)).rejects.toThrow('the grid of case "a" changed');
  expect((await reloadCase(moved(1e-6), quiet)).name).toBe('a');
});

const manifest = (more = {}) => ({
  ...{ versions: { user: 1 }, settings: DEFAULT_SETTINGS, cases: [record], seeds: [0] },
  ...{ users: [resolveUser('volume')], editors: [{ name: 'tool', spec: 'variational', version: '1', options: {} }] },
  ...more,
});
const ofCase = (more) => ({ cases: [{ ...record, ...more }] });
const otherReference = { hashes: { ...record.hashes, reference: 'other' } };
const channels = (hash: string) =>
  ofCase({
    channels: [
      { name: 't1', hash: 'x' },
      { name: 'flair', hash },
    ],
  });

test.each([
  [{}, ofCase(otherReference), /^case "a" has another reference$/],
  [
    {},
    ofCase({ ...otherReference, corrections: ['contours-joined'] }),
    /another reference, because segsim's reader was corrected \(contours that overlap/,
  ],
  [{}, ofCase({ name: 'a:liver', corrections: ['nifti-names'] }), /no case in common, perhaps because segsim's reader/],
  [{}, ofCase({ hashes: { ...record.hashes, ignored: 'x' } }), /another set of ignored voxels/],
  [{}, ofCase({ start: 'editor' }), /another start/],
  [channels('x'), channels('y'), /another channel flair/],
  [{}, { seeds: [1] }, /the seeds changed/],
  [{}, { versions: { user: 2 } }, /the simulated user's rules changed/],
  [{}, { settings: { ...DEFAULT_SETTINGS, stopAt: 0.9 } }, /to stop at changed/],
  [{}, { users: [resolveUser('click')] }, /the users changed/],
  [{}, { users: [{ ...resolveUser('volume'), time: { look: 9 } }] }, /^$/],
  [
    { users: ['click', 'volume'].map((name) => resolveUser(name)) },
    { users: ['volume', 'click'].map((name) => resolveUser(name)) },
    /^$/,
  ],
  [{}, ofCase({ ...otherReference, source: { ...source, assume: ['contours'] } }), /because "assume" is set otherwise/],
  [{ seeds: [1, 2] }, { seeds: [2, 1] }, /^$/],
])('a difference between runs is named (%#)', (base, next, expected) => {
  expect(differencesInTerms(manifest(base), manifest(next)).join()).toMatch(expected);
});

test('a base that an older version of a built-in editor made says so, as does a changed option', () => {
  const next = manifest({ editors: [{ name: 'tool', spec: 'variational', version: '2', options: { reach: 2 } }] });
  expect(editorNotes(manifest(), next)).toEqual([
    expect.stringContaining('by version 1 of the built-in editor variational, and this run by version 2'),
    'Since the base, the option reach of tool changed from none to 2.',
  ]);
  expect(editorNotes(manifest(), manifest())).toEqual([]);
});

test('in lockstep the editor is told of each undo, as it was in the trial', async () => {
  const undos = [];
  const clumsy = editorThat((mask, _, { step, undo }) => (undos.push(undo), step === 1 ? mask.fill(1) : mask));
  const trial = await trialOn(theCase, { user: 'cautious', editor: clumsy, steps: 3 });
  const told = undos.splice(0);
  const { changedSteps } = await lockstepTrial({ host: inProcessHost(clumsy), options: {} }, theCase, trial);
  expect([told.slice(0, 2), undos, changedSteps]).toEqual([[false, true], told, 0]);
});

test('a change of view is a change of slice, though the index stays', () => {
  const at = (view: string) => ({ kind: 'click', view, slice: 7, strokes: [] });
  const changes = (view: string) => effortOf({ interaction: at(view), undo: false }, at('axial')).sliceChanges;
  expect(['axial', 'coronal'].map(changes)).toEqual([0, 1]);
});
