// The recordings beside simulated users. At every recorded action, each user is shown the same mask, and makes a move
// of the same kind. For each half of the recordings, the user is fitted to the other half.
import { groupBy } from '../base/collections.js';
import { seededRandom } from '../base/random.js';
import { largest, mean, median } from '../base/summary-statistics.js';
import { GESTURES } from '../editing/contract.js';
import { effortOf } from '../user/effort.js';
import { createUser, resolveUser, type OwnSettings } from '../user/named.js';
import type { User } from '../user/user.js';
import { clickDepthOf, scribbleLengthOf } from './drawing-figures.js';
import { estimatesOf, settingsOf } from './estimates.js';
import { openingOf } from './habits.js';
import { aimedOnes, type Aimed, type Recording } from './recordings.js';
import { distanceMm, targetOf, type Target } from './target.js';
import { TRAIT_KEYS, TRAITS, type Trait } from './traits.js';

const NAMED_RIVALS = ['volume', 'distance', 'human'];

export interface Likeness {
  /** `recorded`, `fitted`, or a named user. */
  readonly who: string;
  readonly traits: Partial<Record<Trait, number>>;
}

type Values = Partial<Record<Trait, number | boolean>>;

function drawingTraitsOf({ aim, drawn, ideal, on }: Target, { situation: { grid } }: Aimed): Values {
  if (on && aim.kind === 'scribble') return { scribble_length: scribbleLengthOf(drawn, on.canvas, grid) };
  if (!on || aim.kind !== 'click') return { off_outline_mm: distanceMm(drawn, ideal, aim, grid) };
  const depth = clickDepthOf(drawn, on.canvas);
  return { click_miss: depth === 0, click_depth: depth || undefined };
}

function traitsOf(target: Target, seen: Aimed, seconds: number): Values {
  const { error, aim } = target;
  const previous = seen.earlier.at(-1);
  const isSameView = aim.view === seen.target.aim.view;
  return {
    same_error: error === seen.target.error,
    same_slice: error === seen.target.error && isSameView && Math.abs(aim.slice - seen.target.aim.slice) <= 1,
    largest_error: error.voxels === largest(seen.situation.errors.map(({ voxels }) => voxels)),
    keeps_view: previous && previous.view === aim.view,
    ...drawingTraitsOf(target, seen),
    seconds,
  };
}

function traitsOfMove(user: User, seen: Aimed, index: number): Values {
  const { situation, earlier, action } = seen;
  const trial = {
    caseName: '',
    random: seededRandom('comparison', index),
    accepts: [action.interaction.kind],
    earlier,
  };
  const move = user.start(trial)(situation);
  const target = move && targetOf(move, situation);
  return target ? traitsOf(target, seen, effortOf(move, seen.previous, user.time).seconds) : {};
}

function summaryOf(who: string, all: readonly Values[]): Likeness {
  const traits = TRAIT_KEYS.flatMap((trait) => {
    const values = all.flatMap((each) => each[trait] ?? []).map(Number);
    return values.length > 0 ? [[trait, (TRAITS[trait].isShare ? mean : median)(values)] as const] : [];
  });
  return { who, traits: Object.fromEntries(traits) };
}

/** Two halves with about as many actions, and no case in both unless there is only one. Null for a single recording. */
function halvesOf(recordings: readonly Recording[]): Recording[][] | null {
  const byCase = [...groupBy(recordings, ({ trial }) => trial.case).values()];
  const groups = byCase.length > 1 ? byCase : recordings.map((recording) => [recording]);
  const actionsIn = (some: readonly Recording[]): number => some.flatMap(({ observations }) => observations).length;
  const halves: Recording[][] = [[], []];
  for (const group of groups.toSorted((a, b) => actionsIn(b) - actionsIn(a))) {
    halves[Number(actionsIn(halves[1]) < actionsIn(halves[0]))].push(...group);
  }
  return groups.length > 1 ? halves : null;
}

const anyGesture = (settings: OwnSettings): Promise<User> =>
  createUser(resolveUser({ ...settings, gesture: [...GESTURES], first: undefined }));

/** Empty where nothing can be left out of a fit. */
export async function comparisonOf(recordings: readonly Recording[]): Promise<Likeness[]> {
  const halves = halvesOf(recordings);
  if (!halves) return [];
  const later = new Set(openingOf(recordings).later);
  const judged = halves.map((half) =>
    aimedOnes(half.flatMap(({ observations }) => observations)).filter((seen) => later.has(seen)),
  );
  const likenessOf = (who: string, users: readonly User[]): Likeness =>
    summaryOf(
      who,
      judged.flatMap((half, i) => half.map((seen, index) => traitsOfMove(users[i], seen, 2 * index + i))),
    );

  const fitted = await Promise.all(halves.toReversed().map((other) => anyGesture(settingsOf(estimatesOf(other)))));
  const named = await Promise.all(NAMED_RIVALS.map((base) => anyGesture({ base })));
  return [
    summaryOf(
      'recorded',
      judged.flat().map((seen) => traitsOf(seen.target, seen, seen.seconds)),
    ),
    likenessOf('fitted', fitted),
    ...named.map((user, i) => likenessOf(NAMED_RIVALS[i], [user, user])),
  ];
}
