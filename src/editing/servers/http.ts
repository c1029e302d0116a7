// Requests to one address. Node's `fetch` is of no use here: it gives up after 300 s and refuses some ports.
import { request as httpRequest, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { messageOf } from '../../base/input-error.js';
import { ProgramFailure } from '../program.js';
import { authorization, withoutToken } from './address.js';

export interface Call {
  readonly method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  /** What follows the address, such as `/claim`. */
  readonly route: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: readonly Uint8Array[];
  /** The longest reply that can be right. */
  readonly mostBytes?: number;
  /** Statuses other than 200 that the caller deals with. */
  readonly expected?: readonly number[];
}

export interface Reply {
  /** How messages speak of the request, such as "POST /claim". */
  readonly asked: string;
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
}

/** No connection was made, or it broke. */
export class ServerAway extends ProgramFailure {}

const USUAL_MOST_BYTES = 16 * 2 ** 20;
const MOST_REDIRECTS = 3;
const MOST_QUOTED_CHARACTERS = 500;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const jsonBody = (value: object): Pick<Call, 'headers' | 'body'> => ({
  headers: { 'Content-Type': 'application/json' },
  body: [Buffer.from(JSON.stringify(value))],
});

export function parsedOrUndefined(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The server's own words, on one line: the `detail` of a JSON reply, or else the start of the body. */
export function wordsOf({ body }: Pick<Reply, 'body'>): string {
  const text = body.toString('utf8', 0, 2 ** 16);
  const { detail = text } = (parsedOrUndefined(text) ?? {}) as { detail?: unknown };
  const words = withoutToken(typeof detail === 'string' ? detail : JSON.stringify(detail));
  const line = words.replace(/[\p{Cc}\s]+/gu, ' ').trim();
  return line.slice(0, MOST_QUOTED_CHARACTERS) || '(nothing)';
}

export const nonsense = ({ asked }: Pick<Reply, 'asked'>, what: string): ProgramFailure =>
  new ProgramFailure(`the server's answer to ${asked} cannot be used: ${withoutToken(what)}`);

export function refusalOf(reply: Reply): ProgramFailure {
  const hint = reply.status === 401 || reply.status === 403 ? ' (segsim sends the key that is in SEGSIM_TOKEN)' : '';
  return new ProgramFailure(`the server answered ${reply.asked} with status ${reply.status}: ${wordsOf(reply)}${hint}`);
}

async function exchange(url: URL, call: Call, asked: string, signal: AbortSignal): Promise<Reply> {
  const { method, body = [], mostBytes = 0 } = call;
  const length = body.reduce((sum, part) => sum + part.length, 0);
  const headers = { ...authorization(), ...call.headers, ...(method !== 'GET' && { 'Content-Length': length }) };
  // Without an agent, each request has a connection of its own, and no proxy that the environment names is used.
  const request = (url.protocol === 'https:' ? httpsRequest : httpRequest)(url, {
    method,
    headers,
    signal,
    agent: false,
  });
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request.on('response', resolve).on('error', reject);
      for (const part of body) request.write(part);
      request.end();
    });
    const parts: Buffer[] = [];
    let received = 0;
    for await (const part of response as AsyncIterable<Buffer>) {
      parts.push(part);
      received += part.length;
      if (received > mostBytes + USUAL_MOST_BYTES) throw nonsense({ asked }, 'it is far too long');
    }
    return { asked, status: response.statusCode ?? 0, headers: response.headers, body: Buffer.concat(parts) };
  } finally {
    request.destroy();
  }
}

/** Follows a redirect only within the address's own scheme, host and port. */
async function followed(address: string, call: Call, asked: string, signal: AbortSignal): Promise<Reply> {
  let url = new URL(address + call.route);
  for (let redirects = 0; ; redirects++) {
    const reply = await exchange(url, call, asked, signal);
    const { location = '' } = reply.headers;
    if (reply.status < 300 || reply.status > 399 || !location || !URL.canParse(location, url.href)) return reply;
    const next = new URL(location, url);
    if (next.origin !== url.origin) {
      const place = withoutToken(next.origin);
      throw new ProgramFailure(
        `the server redirects ${asked} to ${place}, and scans go only to the address that you name`,
      );
    }
    const keepsMethod = call.method === 'GET' || reply.status === 307 || reply.status === 308;
    if (!keepsMethod || redirects === MOST_REDIRECTS) return reply;
    url = next;
  }
}

/** Throws a ProgramFailure for all but status 200 and those `expected`. `ended` cuts the request short. */
export async function ask(address: string, call: Call, timeoutMs: number, ended?: AbortSignal): Promise<Reply> {
  const asked = `${call.method} ${call.route.replace(/\?.*/, '')}`;
  const cut = new AbortController();
  const abort = (): void => cut.abort();
  // If it is this process that was busy, an answer that lies waiting is read first.
  const timer = setTimeout(() => setImmediate(abort), Math.min(timeoutMs, LONGEST_TIMER_MS));
  ended?.addEventListener('abort', abort);
  try {
    ended?.throwIfAborted();
    const reply = await followed(address, call, asked, cut.signal);
    if (reply.status === 200 || call.expected?.includes(reply.status)) return reply;
    throw refusalOf(reply);
  } catch (error) {
    if (error instanceof ProgramFailure) throw error;
    if (ended?.aborted) throw new ProgramFailure(`${asked} was given up`);
    if (cut.signal.aborted)
      throw new ProgramFailure(`the server did not answer ${asked} within ${timeoutMs / 1000} s`, true);
    const cause = messageOf(error).trim() || (error as NodeJS.ErrnoException).code;
    throw new ServerAway(`the connection to the server failed in ${asked} (${cause})`);
  } finally {
    clearTimeout(timer);
    ended?.removeEventListener('abort', abort);
  }
}
