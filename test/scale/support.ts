// A real queue server, and workers for it.
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { onTestFinished } from 'vitest';
import { lazy } from '../../src/base/collections.js';
import { queueOf } from '../../src/queue/messages.js';
import { run } from '../../src/workflows/run.js';
import { worker } from '../../src/workflows/worker.js';
import { scratch } from '../support/cli.js';
import { background, study, untimedResults } from '../support/study.js';

export async function listening() {
  const server = createServer((socket) => socket.resume()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { server, port: (server.address() as AddressInfo).port };
}

export async function freePort() {
  const { server, port } = await listening();
  await once(server.close(), 'close');
  return port;
}

/** A server that stores nothing, so that a restart loses every job. */
export async function redisServer(more: string[] = []) {
  const port = await freePort();
  async function start() {
    const args = ['--bind', '127.0.0.1', '--port', String(port), '--save', '', ...more];
    const server = background('redis-server', args, scratch());
    await server.says('Ready to accept connections');
    return server;
  }
  return { queue: `redis://127.0.0.1:${port}`, start, process: await start() };
}

export function clientOf(url: string) {
  const redis = new Redis(url).on('error', () => {});
  onTestFinished(() => redis.disconnect());
  return redis;
}

export const queueOfEditor = (url: string, editor: string) =>
  new Queue(queueOf(editor), { connection: clientOf(url), skipVersionCheck: true }).on('error', () => {});

/** A worker in this process, until the test ends. */
export async function ownWorker(options) {
  const ending = new AbortController();
  let serving: Promise<unknown>;
  await new Promise((onReady, reject) => {
    serving = worker({ warn: () => {}, ...options, signal: ending.signal, onReady }).catch(reject);
  });
  const stop = async () => void (ending.abort(), await serving);
  onTestFinished(stop);
  return stop;
}

export async function onOneThread({ suite, at }: ReturnType<typeof study>) {
  await run({ suite, out: at('local'), jobs: 1, warn: () => {} });
  return untimedResults(at('local'));
}
export const usualResults = lazy(() => onOneThread(study()));
