// The users behind `segsim.User`. Each plays one trial at a time, on masks that Python sends.
import { lazy } from '../base/collections.js';
import { InputError } from '../base/input-error.js';
import { seededRandom } from '../base/random.js';
import { isModulePath } from '../base/files.js';
import { ellipsoid, maskOfSolids } from '../cases/phantom/solids.js';
import type { Interaction } from '../editing/contract.js';
import { checked } from '../formats/yaml.js';
import { assessor, type Situation } from '../measures/assess.js';
import { errorFinder } from '../measures/error-tracker.js';
import { usersOfEntry } from '../user/entries.js';
import { createUser, type UserSpec } from '../user/named.js';
import { userSchema } from '../user/schema.js';
import type { User } from '../user/user.js';
import { perAxis, plainGrid, type GridSize, type SpacingMm } from '../volume/grid.js';
import { difference } from '../volume/mask-algebra.js';
import { MaskBuilder, voxelCount, type Mask } from '../volume/mask.js';

interface Description {
  readonly user: string;
  readonly settings: object;
  readonly seed: number;
  /** Where a module's path starts. */
  readonly folder: string;
}

/** Masks come as 32-bit integers in base64: the voxels at which foreground starts and ends, in turn. */
interface NewTrial {
  readonly size: GridSize;
  readonly spacing: SpacingMm;
  readonly reference: string;
}

interface Step {
  readonly step: number;
  readonly interaction: Interaction;
  readonly undo: boolean;
}

/** `change` holds the voxels in which the mask differs from the last one or, at first, from the reference. */
type Play = (change: Mask) => Step | null;
type Start = (reference: Mask, spacing: SpacingMm) => Play;

const WARM_UP_TRIALS = 8;
const WARM_UP_STEPS = 4;

const warmedUp = new Set<string>();
const users = new Map<number, { readonly start: Start; trial?: { size: GridSize; play: Play } }>();

function maskOf(text: string, size: GridSize): Mask {
  const edges = new Int32Array(new Uint8Array(Buffer.from(text, 'base64')).buffer);
  const builder = new MaskBuilder(size, edges.length / 2);
  for (let i = 0; i < edges.length; i += 2) {
    for (let start = edges[i], end; start < edges[i + 1]; start = end) {
      end = Math.min(edges[i + 1], start - (start % size[0]) + size[0]);
      builder.add(start, end);
    }
  }
  return builder.finish();
}

function play(user: User, spec: UserSpec, seed: number, reference: Mask, spacing: SpacingMm): Play {
  // A case's spacing has 32 bits, and ties between distances must fall as they do there.
  const spacingMm = perAxis((axis) => Math.fround(spacing[axis]));
  const grid = plainGrid(reference.size, spacingMm);
  // As in `simulateTrial`, so that the user makes the moves that it makes in a run.
  const random = seededRandom('user', seed, voxelCount(reference));
  const player = user.start({ caseName: '', random, accepts: user.gestures });
  const [findErrors, assess] = [errorFinder(reference), lazy(() => assessor(reference, grid))];
  const mayBeContent = spec.stopAt !== null || spec.source !== undefined;
  let [step, latest] = [0, reference];
  return (change) => {
    const mask = (latest = difference(latest, change));
    // Surface distances cost more than all the rest, and few users look at any measure.
    const measures = lazy(() => assess()(mask).measures);
    const situation: Situation = {
      grid,
      reference,
      mask,
      errors: findErrors(mask),
      get measures() {
        return measures();
      },
    };
    const isDone = situation.errors.length === 0 || (mayBeContent && user.isContent?.(measures()));
    const move = isDone && !player.hasMovesPlanned?.() ? null : player(situation);
    return move && { step: ++step, interaction: move.interaction, undo: move.undo };
  };
}

/** Node compiles code only once it has run for a while. Without these moves, a caller's first thirty take twice as long. */
function warmUp(start: Start): void {
  const [grid, random] = [plainGrid([64, 64, 64]), seededRandom('warm-up')];
  const ball = (radiusMm: number): Mask =>
    maskOfSolids(
      [
        ellipsoid(
          perAxis(() => random.uniform(24, 40)),
          [radiusMm, radiusMm, radiusMm],
        ),
      ],
      grid,
    );
  for (let trial = 0; trial < WARM_UP_TRIALS; trial++) {
    const reference = ball(20);
    const move = start(reference, grid.spacingMm);
    move(difference(reference, ball(20)));
    for (let step = 1; step < WARM_UP_STEPS; step++) move(ball(5));
  }
}

/** Also forgets the users that Python has let go. */
export async function addUser(
  _: unknown,
  number: number,
  description: Description,
  dropped: readonly number[],
): Promise<void> {
  for (const each of dropped) users.delete(each);
  const { user: name, settings, seed, folder } = description;
  if (!Number.isSafeInteger(seed))
    throw new InputError({ problem: `the seed is ${JSON.stringify(seed)}`, remedy: 'Give a whole number.' });
  const hasSettings = Object.keys(settings).length > 0;
  const entry = hasSettings ? { [isModulePath(String(name)) ? 'module' : 'base']: name, ...settings } : name;
  const [spec, ...others] = await usersOfEntry(
    checked(userSchema, entry, 'docs/users.md lists the settings.'),
    folder,
    {},
  );
  if (others.length > 0) throw new InputError({ problem: 'a User has one inaccuracy', remedy: 'Make one for each.' });
  const user = await createUser(spec);
  const start: Start = (reference, spacing) => play(user, spec, seed, reference, spacing);
  users.set(number, { start });
  // A user's own module may count its calls.
  if (!spec.source && !warmedUp.has(spec.family)) warmUp(start);
  warmedUp.add(spec.family);
}

/** With `trial`, the user starts afresh on another reference. */
export function nextMove(_: unknown, number: number, change: string, trial: NewTrial | null): Step | null {
  const user = users.get(number);
  if (user && trial) {
    user.trial = { size: trial.size, play: user.start(maskOf(trial.reference, trial.size), trial.spacing) };
  }
  if (!user?.trial) throw new RangeError(`User ${number} has no trial.`);
  return user.trial.play(maskOf(change, user.trial.size));
}
