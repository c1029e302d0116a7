// Runs an entry to the CVPR 2025 challenge on interactive segmentation as the challenge's evaluator does.
import { messageOf } from '../../../base/input-error.js';
import { voxelsIn, type GridSize } from '../../../volume/grid.js';
import { withLabel, type LabelMasks } from '../../../volume/label-masks.js';
import { emptyMask } from '../../../volume/mask.js';
import type { Interaction } from '../../contract.js';
import { infoOf, type Driver, type DriverSession } from '../../driver.js';
import type { SessionRequest, Timeouts } from '../../host.js';
import { fromLabelArray } from '../../../formats/label-array.js';
import type { Log } from '../../log.js';
import { ProgramFailure } from '../../program.js';
import { promptsSoFar } from '../../prompts.js';
import type { EntryLaunch } from '../launch.js';
import { imageOf } from '../scan.js';
import { promptArrays, scanArrays, type Round } from './inputs.js';
import { npzOf, volumeIn } from './npz.js';
import { OPTIONS } from './options.js';
import { runEntry } from './workspace.js';

/** An entry may save other arrays beside `segs`, such as probabilities. */
const MOST_BYTES_PER_VOXEL = 64;

/** The challenge's boxes only say where a class is. */
const isRemovingBox = ({ kind, intent }: Interaction): boolean => kind === 'box3d' && intent === 'remove';

const endsRound = ({ round }: Interaction): boolean => round?.last ?? true;

/** The `cvpr2025` user prompts every class in a round. Any other user's interaction is a round by itself. */
function roundsOf(interactions: readonly Interaction[]): Round[] {
  const rounds: Interaction[][] = [[]];
  for (const interaction of interactions) {
    rounds[rounds.length - 1].push(interaction);
    if (endsRound(interaction)) rounds.push([]);
  }
  return rounds.slice(0, -1);
}

function classesIn(output: Buffer, size: GridSize, count: number): LabelMasks {
  try {
    const values = volumeIn(output, 'segs', size);
    const stray = values.findIndex((value) => !(Number.isInteger(value) && value >= 0 && value <= count));
    if (stray >= 0) throw new Error(`"segs" holds ${values[stray]}, but the classes are 1 to ${count}`);
    return fromLabelArray(values, size);
  } catch (error) {
    throw new ProgramFailure(`the entry's output cannot be used: ${messageOf(error)}`);
  }
}

export function start(launch: EntryLaunch, timeouts: Timeouts, log: Log): Driver {
  const ending = new AbortController();

  function sessionOn(request: SessionRequest): DriverSession {
    const { size } = request.grid;
    const scan = scanArrays(imageOf(request), request.grid, request.options);
    const mostBytes = MOST_BYTES_PER_VOXEL * voxelsIn(size) + 2 ** 20;
    let interactions: Interaction[] = [];
    return {
      async edit({ masks, interaction, undo }) {
        interactions = promptsSoFar(interactions, interaction, { undo });
        if (isRemovingBox(interaction)) return 'refused';
        if (!endsRound(interaction)) return masks;
        const { classes, arrays } = promptArrays(roundsOf(interactions.filter((each) => !isRemovingBox(each))), masks);
        const limits = { timeoutMs: timeouts.editMs, mostBytes, ended: ending.signal };
        const answer = classesIn(
          await runEntry(launch, npzOf({ ...scan, ...arrays }), log, limits),
          size,
          classes.length,
        );
        return classes.reduce(
          (all, label, index) => withLabel(all, label, answer.get(index + 1) ?? emptyMask(size)),
          masks,
        );
      },
      close: async () => {},
    };
  }

  return {
    hello: async () =>
      infoOf({ name: 'cvpr2025', accepts: ['click', 'box3d'], needsImage: true, labels: true, options: OPTIONS }),
    open: async (request) => sessionOn(request),
    stop: async () => ending.abort(),
  };
}
