import { setTimeout as sleep } from 'node:timers/promises';
import type { ProcessGroup } from './process-group.js';

/** How long a dead process's pipes may take to empty. */
const DRAIN_MS = 1000;

/** How a group's leader ended, as in "exited with code 1", once its output has been read and its children are gone. */
export async function endOf({ leader, kill }: ProcessGroup): Promise<string> {
  const drained = new Promise((resolve) => leader.once('close', resolve));
  const end = await new Promise<string>((resolve) => {
    leader.on('error', (error) => resolve(`could not be started (${error.message})`));
    leader.once('exit', (code, signal) => resolve(signal ? `was ended by ${signal}` : `exited with code ${code}`));
  });
  // Its children hold the pipes open for as long as they live.
  kill();
  await Promise.race([drained, sleep(DRAIN_MS, null, { ref: false })]);
  for (const stream of leader.stdio) stream?.destroy();
  return end;
}
