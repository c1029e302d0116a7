// A tidy mask and a local edit, on a large organ.
import { range } from '../../src/base/collections.js';
import { median } from '../../src/base/summary-statistics.js';
import { runCommand, type CaseFiles } from '../timing.js';
import { runPeer, timeRow, type Row } from './row.js';

const ROUNDS = 3;
/** Every named user that sketches, with its target. */
const USERS = { volume: '60×', distance: '40×', novice: '', unsteady: '', persistent: '', cautious: '' };
const EXPERTS = ['volume', 'distance'];
const [STEPS, MANY_STEPS] = [20, 200];

export function* tidyRows(files: CaseFiles): Generator<Row> {
  const run = (user: string, steps: number): ReturnType<typeof runCommand> =>
    runCommand(files, ['--editor', 'slice-only', '--user', user, '--steps', String(steps)]);
  // The peer runs in every round, since a shared machine's speed drifts.
  const rounds = range(ROUNDS).map(() => ({
    peer: runPeer(files.reference, [files.initial, files.initial]),
    runs: new Map(Object.keys(USERS).map((user) => [user, run(user, STEPS)])),
  }));
  const peerMs = median(rounds.flatMap(({ peer }) => peer.stepsMs));
  const runsOf = (user: string): ReturnType<typeof runCommand>[] => rounds.flatMap(({ runs }) => runs.get(user) ?? []);
  for (const [user, target] of Object.entries(USERS)) {
    yield timeRow(
      `kidneys, median step, ${user}`,
      median(runsOf(user).map(({ stepsMs }) => median(stepsMs))),
      peerMs,
      target,
    );
  }
  for (const user of EXPERTS) {
    for (const runs of [runsOf(user), [run(user, MANY_STEPS)]]) {
      const steps = runs[0].stepsMs.length;
      const wallMs = 1000 * median(runs.map(({ seconds }) => seconds));
      yield timeRow(`kidneys, whole command of ${steps} steps, ${user}`, wallMs, (steps + 1) * peerMs, '20×');
    }
  }
}
