// What an nnInteractive server can do.
import { z } from 'zod';
import { ProgramFailure } from '../../program.js';
import type { Ask } from '../link.js';
import { jsonOf } from '../replies.js';

const capabilitiesSchema = z.object({
  supported_interactions: z.record(z.string(), z.boolean()),
  supports_initial_label: z.boolean().default(false),
  supports_undo: z.boolean().default(false),
  inference_session_version: z.string().nullish(),
});

export type Capabilities = z.output<typeof capabilitiesSchema>;

export async function capabilitiesOf(ask: Ask): Promise<Capabilities> {
  const health = await ask({ method: 'GET', route: '/healthz', expected: [404] });
  if (health.status === 404) {
    throw new ProgramFailure(
      'the server has no /healthz, so it is not the official nninteractive-server. The older server of the Slicer extension (SlicerNNInteractive) uses the same port with other routes, and segsim cannot test it',
    );
  }
  return jsonOf(await ask({ method: 'GET', route: '/capabilities' }), capabilitiesSchema);
}
