// How a worker shows that it lives, and how a run counts those that do. Neither needs the right to list clients.
import { once } from 'node:events';
import { Worker as Thread } from 'node:worker_threads';
import type { Redis } from 'ioredis';
import { packageFile } from '../base/package.js';

/** A worker counts as dead, and its trials go to others, once it has been silent for this long. */
export const SILENCE_MS = 10_000;
export const BEAT_MS = 2000;

/** The set of the names of a queue's workers, and the key that lives as long as one of them. */
const namesKey = (queue: string): string => `bull:${queue}:segsim-workers`;
const lifeKey = (worker: string): string => `bull:segsim-worker:${worker}`;

export interface Identity {
  readonly name: string;
  readonly queues: readonly string[];
}

/** BullMQ's lock on a job in hand. */
export interface Lock {
  readonly key: string;
  readonly token: string;
}

export async function beat(redis: Redis, { name, queues }: Identity, locks: readonly Lock[]): Promise<void> {
  const renewal = "if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('PEXPIRE', KEYS[1], ARGV[2]) end";
  const commands = redis.pipeline();
  for (const { key, token } of locks) commands.eval(renewal, 1, key, token, SILENCE_MS);
  commands.set(lifeKey(name), 1, 'PX', SILENCE_MS);
  for (const queue of queues) commands.sadd(namesKey(queue), name).pexpire(namesKey(queue), SILENCE_MS);
  await commands.exec();
}

export const signOff = (redis: Redis, { name }: Identity): Promise<unknown> => redis.del(lifeKey(name));

/** The names of the living workers of a queue. */
export async function workersOf(redis: Redis, queue: string): Promise<string[]> {
  const names = await redis.smembers(namesKey(queue));
  const lives = names.length > 0 ? await redis.mget(names.map(lifeKey)) : [];
  const dead = names.filter((_, i) => lives[i] === null);
  if (dead.length > 0) await redis.srem(namesKey(queue), dead);
  return names.filter((_, i) => lives[i] !== null);
}

export interface Heartbeat {
  /** Sets the locks to keep. */
  hold(locks: readonly Lock[]): void;
  stop(): Promise<unknown>;
}

/** Beats on a thread of its own, since one step of a trial can block the worker's for minutes. */
export async function startHeartbeat(url: string, identity: Identity): Promise<Heartbeat> {
  const workerData = { url, identity };
  const thread = new Thread(packageFile('dist/src/queue/heartbeat-thread.js'), { workerData, execArgv: [] });
  await once(thread, 'message');
  return { hold: (locks) => thread.postMessage(locks), stop: () => thread.terminate() };
}
