// The deputy of `Farewell`: when its input ends, it sends the request on the last line.
import { text } from 'node:stream/consumers';
import type { LastRequest } from './farewell.js';

const SEND_MS = 10_000;

const lastLine = (await text(process.stdin)).split('\n').at(-2);
const due = JSON.parse(lastLine ?? 'null') as LastRequest | null;
if (due) await (await import('./http.js')).ask(due.address, due.call, SEND_MS);
