// What the queue needs of its server, and what to tell the user where it is lacking.
import { InputError } from '../base/input-error.js';
import type { Connection } from './connection.js';

const OLDEST_VERSION = 5;

const REMEDIES: readonly (readonly [reply: RegExp, cause: string, remedy: string])[] = [
  [/\bOOM\b/, 'has no memory left', 'Raise its maxmemory, or remove what else it holds.'],
  [/CROSSSLOT|CLUSTERDOWN|MOVED/, 'is part of a cluster', 'Use a single server, with cluster-enabled no.'],
  [/READONLY/, 'is a read-only replica', 'Give the URL of the server that it copies.'],
  [/NOPERM|can't (run|access)/, 'does not allow this user what the queue needs', 'docs/scale.md lists the rights.'],
];

export const isServerReply = (error: unknown): error is Error => error instanceof Error && error.name === 'ReplyError';

/** An error that the server replied with, as the user's to mend. */
export function refusalOf({ message }: Error, address: string): InputError {
  const [, cause = 'refused a command', remedy = 'Mend its settings.'] =
    REMEDIES.find(([reply]) => reply.test(message)) ?? [];
  const reply = message.replace(/ script: \w+, on .*/s, '');
  return new InputError({ problem: `the queue server at ${address} ${cause} (${reply})`, remedy });
}

/** Throws the server's reply unless it runs a script that writes, on keys that a cluster would keep apart. */
export async function requireWritable({ redis }: Connection): Promise<void> {
  const script = "redis.call('SET', KEYS[1], 1, 'PX', 1000); return redis.call('DEL', KEYS[1], KEYS[2])";
  await redis.eval(script, 2, 'bull:segsim-check:1', 'bull:segsim-check:2');
}

/** Refuses a server on which the queue would hang or fail later. One that hides its version has ACLs, so it is new enough. */
export async function requireUsable(connection: Connection): Promise<void> {
  const info = await connection.redis.info('server').catch(() => '');
  const version = /^redis_version:(\S+)/m.exec(info)?.[1];
  if (version && parseInt(version) < OLDEST_VERSION) {
    const problem = `the queue server at ${connection.address} is Redis ${version}, which is too old`;
    throw new InputError({ problem, remedy: `Use Redis ${OLDEST_VERSION} or later, or Valkey.` });
  }
  await requireWritable(connection);
}
