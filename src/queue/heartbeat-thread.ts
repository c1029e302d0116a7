// The script of the thread that keeps a worker's locks, and its name on the server, alive.
import { parentPort, workerData } from 'node:worker_threads';
import { Redis } from 'ioredis';
import { beat, BEAT_MS, type Identity, type Lock } from './presence.js';

const { url, identity } = workerData as { url: string; identity: Identity };
// The worker's own connection reports outages. A beat that is missed meanwhile is not made up for.
const redis = new Redis(url, { enableOfflineQueue: false, enableReadyCheck: false, retryStrategy: () => BEAT_MS / 4 });
redis.on('error', () => {});

let locks: readonly Lock[] = [];
const tryBeat = (): Promise<void> => beat(redis, identity, locks).catch(() => {});
parentPort?.on('message', (held: readonly Lock[]) => (locks = held));
redis.on('ready', tryBeat);
setInterval(tryBeat, BEAT_MS);
parentPort?.postMessage('started');
