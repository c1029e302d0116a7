// One of the few sessions of an nnInteractive server: waited for, kept alive, and released.
import { z } from 'zod';
import { ProgramFailure } from '../../program.js';
import { wordsOf, type Call, type Reply } from '../http.js';
import type { Ask, Link } from '../link.js';
import { jsonOf } from '../replies.js';

const FULL = 503;
const LEAST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 10_000;
const LONGEST_HEARTBEAT_MS = 20_000;

const claimSchema = z.object({
  lease_token: z.string().regex(/^[!-~]+$/),
  liveness_timeout_seconds: z.number().positive().default(60),
});

export interface Lease {
  readonly askToOpen: Ask;
  readonly askToEdit: Ask;
  stopHeartbeat(): void;
}

const leased = (call: Call, claim: Reply): Call => ({
  ...call,
  headers: { ...call.headers, 'X-Lease-Token': jsonOf(claim, claimSchema).lease_token },
});

/** While the server is full, asks again as often as it allows, for as long as opening a case may take. */
async function claimWhenFree(link: Link): Promise<Reply> {
  const { openMs } = link.timeouts;
  const endMs = performance.now() + openMs;
  for (;;) {
    const reply = await link.take({ method: 'POST', route: '/claim', expected: [FULL] }, (claim) =>
      claim.status === FULL ? null : leased({ method: 'POST', route: '/release', expected: [410] }, claim),
    );
    if (reply.status !== FULL) return reply;
    const leftMs = endMs - performance.now();
    if (leftMs <= 0)
      throw new ProgramFailure(`no session became free within ${openMs / 1000} s: ${wordsOf(reply)}`, true);
    const wishMs = 1000 * Number(reply.headers['retry-after'] ?? 1) || 0;
    await link.pause(Math.max(LEAST_PAUSE_MS, Math.min(wishMs, LONGEST_PAUSE_MS, leftMs)));
  }
}

/** `link.giveBack` releases it. */
export async function leaseFrom(link: Link): Promise<Lease> {
  const claim = await claimWhenFree(link);
  const everyMs = Math.min((1000 * jsonOf(claim, claimSchema).liveness_timeout_seconds) / 4, LONGEST_HEARTBEAT_MS);
  // If the lease is lost, the next prompt hears of it too.
  const beat = (): unknown => link.askToEdit(leased({ method: 'POST', route: '/heartbeat' }, claim)).catch(() => null);
  const heart = setInterval(beat, Math.max(everyMs, LEAST_PAUSE_MS)).unref();
  return {
    askToOpen: (call) => link.askToOpen(leased(call, claim)),
    askToEdit: (call) => link.askToEdit(leased(call, claim)),
    stopHeartbeat: () => clearInterval(heart),
  };
}
