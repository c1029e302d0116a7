import { once } from 'node:events';
import { Redis, type RedisOptions } from 'ioredis';
import { InputError, messageOf, type Warn } from '../base/input-error.js';
import { isServerReply, refusalOf, requireUsable } from './server.js';

const CONNECT_MS = 5000;
const RECONNECT_MS = 500;

export interface Connection {
  readonly redis: Redis;
  /** The URL without its user and password. */
  readonly address: string;
}

function addressOf(url: string): string {
  if (/%(?![\da-f]{2})/i.test(url)) {
    throw new InputError({ problem: "the queue's URL holds a bare %", remedy: 'Write it as %25.' });
  }
  const parsed = URL.canParse(url) ? new URL(url) : null;
  if (parsed?.host && /^rediss?:$/.test(parsed.protocol)) return `${parsed.protocol}//${parsed.host}${parsed.pathname}`;
  const remedy = 'Write it as redis://HOST:PORT or redis://:PASSWORD@HOST:PORT, also for Valkey; rediss:// uses TLS.';
  throw new InputError({ problem: "the queue's URL is not one of Redis", remedy });
}

/** A client without a listener prints each error with its stack. BullMQ makes copies, and takes its listener off them. */
function silence(redis: Redis): Redis {
  const duplicate = redis.duplicate.bind(redis);
  return Object.assign(redis, { duplicate: (options?: RedisOptions) => silence(duplicate(options)) }).on(
    'error',
    () => {},
  );
}

function reportOutages({ redis, address }: Connection, warn: Warn): void {
  let isDown = false;
  redis.on('reconnecting', () => {
    if (!isDown) warn(`the queue server at ${address} cannot be reached. Waiting for it to come back.`);
    isDown = true;
  });
  redis.on('ready', () => {
    if (isDown) warn(`the queue server at ${address} is back.`);
    isDown = false;
  });
}

/** Lends a connection to `use`. The server has to be usable at first; in a later outage, commands wait for its return. */
export async function withConnection<Result>(
  url: string,
  warn: Warn,
  use: (connection: Connection) => Promise<Result>,
): Promise<Result> {
  const address = addressOf(url);
  const redis = new Redis(url, { maxRetriesPerRequest: null, retryStrategy: () => RECONNECT_MS, disconnectTimeout: 0 });
  silence(redis);
  try {
    const late = AbortSignal.timeout(CONNECT_MS);
    await once(redis, 'ready', { signal: late }).catch((error: NodeJS.ErrnoException) => {
      const cause = late.aborted ? `no answer within ${CONNECT_MS / 1000} s` : messageOf(error) || error.code;
      const remedy = 'Check the URL and its password, and that the server runs: see docs/scale.md.';
      throw new InputError({ problem: `the queue server at ${address} cannot be reached (${cause})`, remedy });
    });
    reportOutages({ redis, address }, warn);
    await requireUsable({ redis, address });
    return await use({ redis, address });
  } catch (error) {
    throw isServerReply(error) ? refusalOf(error, address) : error;
  } finally {
    redis.disconnect();
  }
}

/** Waits for last commands only while the server is there: one that has just gone would hold them for ever. */
export async function whileConnected({ redis }: Connection, commands: () => Promise<unknown>[]): Promise<void> {
  if (redis.status !== 'ready') return;
  const lost = new Promise((resolve) => redis.once('close', resolve));
  await Promise.race([Promise.allSettled(commands()), lost]);
}

/** Rejects with the signal's reason once it is aborted. A command to an absent server can be left only by a race. */
export const interruption = (signal: AbortSignal | undefined): Promise<never> =>
  new Promise((_, reject) => {
    signal?.throwIfAborted();
    signal?.addEventListener('abort', () => reject(signal.reason), { once: true });
  });
