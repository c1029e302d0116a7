import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isRunning, until } from '../support/processes.js';
import { rowsOf, segsimInBackground } from '../support/study.js';
import { nnInteractive } from './nninteractive-stand-in.js';
import { once, scanFolder, standIn } from './support.js';

/** Starts late, prints its process id and its key, and passes all connections on to a stand-in. */
const RELAY = `
  import { connect, createServer } from 'node:net';
  import { appendFileSync } from 'node:fs';
  const [port, target] = process.argv.slice(2).map(Number);
  appendFileSync('pids.txt', process.pid + '\\n');
  console.log('loading the model with the key ' + process.env.SEGSIM_TOKEN);
  const relay = (socket) => socket.on('error', () => {}).pipe(connect(target, '127.0.0.1').on('error', () => {})).pipe(socket);
  setTimeout(() => createServer(relay).listen(port, '127.0.0.1'), 300);`;

async function suiteWith(script: string, keys = {}) {
  const [{ server }, vacant] = [await nnInteractive(), await standIn(() => ({ json: {} }))];
  await vacant.stop();
  const { spleen, cwd, at } = scanFolder();
  const ports = [vacant, server].map(({ address }) => new URL(address).port);
  const editors = [
    { spec: `nninteractive:${vacant.address}`, server: `node server.mjs ${ports.join(' ')} --key s3cret` },
  ];
  writeFileSync(at('server.mjs'), script);
  writeFileSync(
    at('suite.yaml'),
    JSON.stringify({ cases: [spleen], editors, users: ['click'], seeds: [1, 2], steps: 2, ...keys }),
  );
  const pids = () => readFileSync(at('pids.txt'), 'utf8').trim().split('\n').map(Number);
  return { server, vacant, at, pids, start: () => segsimInBackground(['run', 'suite.yaml', '--out', 'run'], cwd) };
}

test('a suite starts its server, again after a crash, keeps its log without the key, and stops it', async ({
  onTestFinished,
}) => {
  process.env.SEGSIM_TOKEN = 's3cret';
  onTestFinished(() => void delete process.env.SEGSIM_TOKEN);
  const { server, at, pids, start } = await suiteWith(RELAY);
  server.fault = once('/add_point', () => (process.kill(pids()[0], 'SIGKILL'), 'hang'));
  const segsim = start();
  expect(await segsim.ended, segsim.output()).toBe(1);
  expect(rowsOf(at('run')).map(({ seed, step }) => `${seed}.${step}`)).toEqual(['1.0', '2.0', '2.1', '2.2']);
  expect(pids().map(isRunning)).toEqual([false, false]);
  expect(readFileSync(at('run/run.json'), 'utf8')).toContain('--key [SEGSIM_TOKEN]');
  const log = readdirSync(at('run')).find((name) => /^server-.*\.log$/.test(name));
  const loading = 'loading the model with the key [SEGSIM_TOKEN]\n';
  expect(readFileSync(at(`run/${log}`), 'utf8')).toBe(
    `${loading}[segsim: the server was ended by SIGKILL, and is started again]\n${loading}`,
  );
});

test('a server whose first restart fails is started once more', async () => {
  const failsOnce = `${RELAY}
    if ((await import('node:fs')).readFileSync('pids.txt', 'utf8').trim().split('\\n').length === 2) process.exit(3);`;
  const { server, at, pids, start } = await suiteWith(failsOnce);
  server.fault = once('/add_point', () => (process.kill(pids()[0], 'SIGKILL'), 'hang'));
  expect(await start().ended).toBe(1);
  expect([rowsOf(at('run')).at(-1).status, pids().length]).toEqual(['step-limit', 3]);
});

test('the server ends when segsim is killed', async () => {
  const { server, pids, start } = await suiteWith(RELAY);
  server.fault = once('/add_point', () => 'hang');
  const segsim = start();
  await until(() => server.routes().includes('/add_point_interaction'));
  expect(pids().map(isRunning)).toEqual([true]);
  await segsim.kill('SIGKILL');
  await until(() => !isRunning(pids()[0]));
});

test.each([
  ['console.error("no GPU"); process.exit(3);', {}, /exited with code 3 before it answered[^]*\| no GPU/],
  ['setInterval(() => {}, 1000);', { open_timeout: 0.5 }, /did not answer at \S+ within 0.5 s/],
  ['', { editors: [{ spec: 'variational', server: 'node server.mjs' }] }, /variational does not speak to a server/],
])('a server that does not come up gives exit 2 (%#)', async (script, keys, message) => {
  const segsim = (await suiteWith(script, keys)).start();
  expect([await segsim.ended, segsim.output()]).toEqual([2, expect.stringMatching(message)]);
});

test('another server at that address is not tested in its place', async () => {
  const { vacant, start } = await suiteWith(RELAY);
  await vacant.restart();
  const segsim = start();
  expect([await segsim.ended, segsim.output()]).toEqual([2, expect.stringContaining('another server already answers')]);
});
