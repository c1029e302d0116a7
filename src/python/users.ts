// The users behind `segsim.User`. Each plays one trial at a time, on masks that Python sends.
import { lazy } from '../base/collections.js';
import { InputError } from '../base/input-error.js';
import { seededRandom } from '../base/random.js';
import { isModulePath } from '../base/files.js';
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
type Play = (change: string) => Step | null;

const users = new Map<number, { readonly start: (trial: NewTrial) => Play; play?: Play }>();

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

function play(user: User, spec: UserSpec, seed: number, { size, spacing, reference: text }: NewTrial): Play {
  // A case's spacing has 32 bits, and ties between distances must fall as they do there.
  const spacingMm = perAxis((axis) => Math.fround(spacing[axis]));
  const [grid, reference] = [plainGrid(size, spacingMm), maskOf(text, size)];
  // As in `simulateTrial`, so that the user makes the moves that it makes in a run.
  const random = seededRandom('user', seed, voxelCount(reference));
  const player = user.start({ caseName: '', random, accepts: user.gestures });
  const [findErrors, assess] = [errorFinder(reference), lazy(() => assessor(reference, grid))];
  const mayBeContent = spec.stopAt !== null || spec.source !== undefined;
  let [step, latest] = [0, reference];
  return (change) => {
    const mask = (latest = difference(latest, maskOf(change, size)));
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
  users.set(number, { start: (trial) => play(user, spec, seed, trial) });
}

/** With `trial`, the user starts afresh on another reference. */
export function nextMove(_: unknown, number: number, change: string, trial: NewTrial | null): Step | null {
  const user = users.get(number);
  if (user && trial) user.play = user.start(trial);
  if (!user?.play) throw new RangeError(`User ${number} has no trial.`);
  return user.play(change);
}
