// What holds for any server: its failures, the token, redirects, and the ways in which segsim ends.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { run } from 'segsim';
import { expect, test, vi } from 'vitest';
import { Hosts } from '../../src/editing/hosts.js';
import { reachServer } from '../../src/editing/servers/reach.js';
import { until } from '../support/processes.js';
import { segsimInBackground } from '../support/study.js';
import { monaiLabel } from './monailabel-stand-in.js';
import { nnInteractive, writeArray } from './nninteractive-stand-in.js';
import { click, once, opened, scanFolder, SPLEEN, standIn } from './support.js';

function twoTrials(spec: string, keys = {}) {
  const { spleen, at } = scanFolder();
  return run({ cases: [spleen], editors: [spec], users: ['click'], seeds: [1, 2], steps: 2, out: at('run'), ...keys });
}

const patch = (bbox, body) => ({ headers: { 'X-Meta': JSON.stringify({ bbox }) }, body });
const VOXEL = [
  [0, 1],
  [0, 1],
  [0, 1],
];

test.each([
  [{ status: 400, json: { detail: 'bad prompt' } }, 'answered POST /add_point_interaction with status 400: bad prompt'],
  [{ status: 500, body: 'Internal\nServer Error' }, 'status 500: Internal Server Error'],
  ['drop', 'the connection to the server failed in POST /add_point_interaction'],
  [{ body: '<html>hello</html>' }, 'no header X-Meta, and says: <html>hello</html>'],
  [{ headers: { 'X-Meta': '{"bbox": 7}' }, body: '' }, '"bbox" is missing or wrong in {"bbox": 7}'],
  [
    patch(
      [
        [0, 15],
        [0, 1],
        [0, 1],
      ],
      '',
    ),
    'is not within the image (14×24×30)',
  ],
  [patch(VOXEL, 'noise noise'), 'it is no array'],
  [patch(VOXEL, writeArray(new Uint8Array(2), [1, 1, 2])), 'the shape 1×1×2 in place of 1×1×1'],
  [patch(VOXEL, Buffer.alloc(17 * 2 ** 20)), 'it is far too long'],
])('faulty answer %# ends the trial with its cause, and frees the lease', async (answer, words) => {
  const { spec, server, leases } = await nnInteractive();
  server.fault = once('/add_point', () => answer);
  await expect((await opened(spec)).edit(click(SPLEEN))).rejects.toThrow(words);
  expect(leases.size).toBe(0);
});

test.each([
  {
    name: 'hangs',
    stop: 'editor-timeout',
    words: 'did not answer POST /add_point_interaction within 2 s',
    fault: () => 'hang',
  },
  {
    name: 'loses the lease',
    stop: 'editor-failed',
    words: '410: lease expired or unknown',
    fault: ({ leases }) => leases.clear(),
  },
  {
    name: 'restarts',
    stop: 'editor-failed',
    words: 'the connection to the server failed',
    fault: ({ server, leases }) => void server.stop().then(() => (leases.clear(), setTimeout(server.restart, 500))),
  },
])('after a server $name, the next trial is sound', async ({ stop, words, fault }) => {
  const standing = await nnInteractive({ sessions: 1 });
  const sound = (await twoTrials(standing.spec)).trials[1];
  standing.server.fault = once('/add_point', () => fault(standing));
  const { trials, passed } = await twoTrials(standing.spec, { timeout: 2 });
  expect(trials).toMatchObject([
    { stop, failure: expect.stringContaining(words) },
    { stop: 'step-limit', final: sound.final },
  ]);
  expect([passed, standing.leases.size]).toEqual([false, 0]);
});

test('a server that stays away is waited for once, not in every trial', async () => {
  const { spec, server } = await nnInteractive();
  server.fault = once('/add_point', () => void server.stop());
  const { trials } = await twoTrials(spec, { seeds: [1, 2, 3], open_timeout: 1 });
  expect(trials.slice(1).map(({ failure }) => failure)).toEqual(Array(2).fill(expect.stringContaining('ECONNREFUSED')));
  await expect(opened(spec, { openMs: 1e6 })).rejects.toThrow('ECONNREFUSED');
});

test('a server that stays hung gets only a short try after its first time-out', async () => {
  const { spec, server } = await nnInteractive();
  server.fault = () => 'hang';
  await expect(opened(spec, { openMs: 200 })).rejects.toThrow('within 0.2 s');
  await expect(opened(spec, { openMs: 1e6 })).rejects.toThrow('within 5 s');
});

test.each([
  ['is away', (server) => server.stop(), /ECONNREFUSED.*Start the server/],
  ['says nothing', (server) => (server.fault = () => 'hang'), /did not answer GET \/healthz within 3 s/],
  [
    'is the Slicer extension’s',
    (server) => (server.fault = () => ({ status: 404, body: '' })),
    /older server of the Slicer extension/,
  ],
  ['wants a key', () => {}, /401: Invalid bearer token.*SEGSIM_TOKEN/],
])('a server that %s at the start is the user’s to mend', async (_, spoil, message) => {
  const { spec, server } = await nnInteractive({ key: 'k' });
  await spoil(server);
  await expect(twoTrials(spec)).rejects.toMatchObject({ name: 'InputError', message: expect.stringMatching(message) });
});

test('the token reaches the server and no file, even where the server repeats it', async () => {
  vi.stubEnv('SEGSIM_TOKEN', 'very-s3cret\n');
  const { spec, server } = await nnInteractive({ key: 'very-s3cret' });
  server.fault = once('/add_point', () => ({ status: 403, json: { detail: 'very-s3cret has expired' } }));
  const { trials, folder } = await twoTrials(spec);
  expect(trials.map(({ failure }) => failure)).toEqual([expect.stringContaining('[SEGSIM_TOKEN] has expired'), null]);
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true }).filter((each) => each.isFile())) {
    const bytes = readFileSync(join(entry.parentPath, entry.name));
    expect((entry.name.endsWith('.gz') ? gunzipSync(bytes) : bytes).includes('s3cret'), entry.name).toBe(false);
  }
});

test('a redirect is followed within the server, and to no other', async () => {
  const [{ spec, server }, elsewhere] = [await nnInteractive(), await standIn(() => ({ json: {} }))];
  server.fault = once('/set_image', () => ({ status: 307, headers: { location: '/set_image?again' }, body: '' }));
  await opened(spec);
  server.fault = once('/set_image', () => ({
    status: 307,
    headers: { location: `${elsewhere.address}/set_image` },
    body: '',
  }));
  await expect(opened(spec)).rejects.toThrow(`redirects POST /set_image to ${elsewhere.address}`);
  expect(elsewhere.asked).toEqual([]);
});

test.each([
  ['http://gpu.example.org', 1],
  ['https://gpu.example.org', 0],
])('%s draws %i warning of plain HTTP', async (address, count) => {
  const warn = vi.fn();
  // This inspection asks nothing, so no connection is made.
  await reachServer({ kind: 'nninteractive', address }, new Hosts({ editMs: 1, openMs: 1 }, warn), async () => {});
  expect(warn.mock.calls).toEqual(Array(count).fill([expect.stringContaining('unencrypted')]));
});

test.each([
  ['SIGINT', nnInteractive, '/add_point', {}],
  ['SIGKILL', nnInteractive, '/add_point', {}],
  ['SIGKILL', monaiLabel, '/infer', { label: 'spleen' }],
])('%s leaves nothing held on the server', async (signal, start, route, options) => {
  const { spec, server, leases, sessions } = await start();
  const { spleen, cwd, at } = scanFolder();
  writeFileSync(at('suite.yaml'), JSON.stringify({ cases: [spleen], editors: [{ spec, options }], users: ['click'] }));
  server.fault = once(route, () => 'hang');
  const segsim = segsimInBackground(['run', 'suite.yaml'], cwd);
  await until(() => server.routes().some((each) => each.startsWith(route)));
  expect((leases ?? sessions).size).toBe(1);
  await segsim.kill(signal);
  await until(() => (leases ?? sessions).size === 0);
});
