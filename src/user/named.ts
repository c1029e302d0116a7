// The named users, and from any settings to a user with every part spelt out.
import { InputError, suggest } from '../base/input-error.js';
import { given } from '../cases/source.js';
import { GESTURES, SLICE_GESTURES, type Gesture } from '../editing/contract.js';
import { VIEWS, type View } from '../volume/view.js';
import { composeUser, type UserParts } from './compose.js';
import { challengeUser } from './cvpr2025.js';
import type { Hand } from './hand.js';
import { ERROR_PARTS, gesturesOf, SLICE_PARTS } from './parts.js';
import { PAPER_WEIGHTS, type Weights } from './rating.js';
import type { ErrorRule, SliceRule, UserSettings } from './schema.js';
import { DEFAULT_TIME, type TimeModel } from './time.js';
import type { User } from './user.js';

/** Settings for one user, and so with one inaccuracy. */
export type OwnSettings = Omit<UserSettings, 'inaccuracy'> & { readonly inaccuracy?: number };

const PEOPLES_CLICK_DEPTH = 1.62;

/** Each by what sets it apart from the paper's `volume` user. */
const NAMED_USERS = {
  volume: {},
  distance: { error: 'distance', slice: 'distance' },
  novice: { slice: 'first' },
  persistent: { persistent: true },
  unsteady: { inaccuracy: 1 },
  cautious: { cautious: true },
  content: { stop_when_accepted: true },
  click: { gesture: 'click' },
  scribble: { gesture: 'scribble' },
  box: { gesture: 'box' },
  lasso: { gesture: 'lasso' },
  box3d: { gesture: 'box3d' },
  'worst-label': { worst_label_first: true },
  mixed: { gesture: [...SLICE_GESTURES] },
  // docs/people.md says what each of these rests on.
  human: {
    gesture: [...SLICE_GESTURES],
    error: 'weighted',
    inaccuracy: 0.5,
    click_depth: PEOPLES_CLICK_DEPTH,
    click_miss: 0.06,
    scribble_length: 1.77,
  },
  cvpr2025: { gesture: 'click' },
} satisfies Record<string, OwnSettings>;

export const USER_NAMES = Object.keys(NAMED_USERS) as readonly UserName[];
type UserName = keyof typeof NAMED_USERS;

const DEFAULT_SLIP = 0.2;

/** A user with every setting spelt out, as plain data. Two runs are comparable where these are equal. */
export interface UserSpec {
  /** Its name in the run. */
  readonly name: string;
  /** The name without its inaccuracy. Users of one family make a curve of quality against inaccuracy. */
  readonly family: string;
  readonly base: UserName;
  readonly error: ErrorRule;
  readonly slice: SliceRule;
  readonly gestures: readonly Gesture[];
  /** Absent where it makes each gesture equally often. */
  readonly gestureShares?: Partial<Record<Gesture, number>>;
  readonly first: Gesture | null;
  readonly worstLabelFirst: boolean;
  readonly inaccuracyMm: number;
  readonly click?: Hand['click'];
  readonly scribbleLength?: number;
  readonly slip: number;
  readonly persistent: boolean;
  readonly cautious: boolean;
  /** Absent where a cautious user always undoes. */
  readonly undoChance?: number;
  readonly stopAt: number | null;
  readonly stopsWhenAccepted: boolean;
  readonly weights: Weights;
  readonly views: readonly View[];
  readonly maxSeconds?: number;
  /** Absent where nothing sets a constant of it. */
  readonly time?: TimeModel;
  /** For the user of a sitting, who is a person: whether they saw the reference. The other settings then mean nothing. */
  readonly person?: { readonly reference: 'shown' | 'hidden' };
  /** Where it is more than its settings. The hash is that of the module's text, or of all scripts. */
  readonly source?: { readonly kind: 'module' | 'script'; readonly hash: string };
  /** The source's absolute path, which run.json leaves out. */
  readonly path?: string;
}

/** What a suite or the command line sets for all users. */
export interface UserDefaults {
  readonly weights?: Partial<Weights>;
  readonly views?: readonly View[];
  readonly first?: Gesture;
  readonly maxSeconds?: number;
  readonly time?: Partial<TimeModel>;
}

function baseNamed(written: string): UserName {
  const base = USER_NAMES.find((name) => name === written.trim().toLowerCase());
  if (base) return base;
  const remedy = `${suggest(written, USER_NAMES)} Or give the path of a .js or .ts module, or of a user's .yaml file.`;
  throw new InputError({ problem: `no user is called "${written}"`, remedy });
}

/** Fills in what a user's name or settings leave open. */
export function resolveUser(entry: string | OwnSettings, defaults: UserDefaults = {}): UserSpec {
  const own = typeof entry === 'string' ? { base: entry } : given(entry);
  const base = baseNamed(own.base ?? 'volume');
  const all: OwnSettings = { ...NAMED_USERS[base], ...own };
  const { name = base, gesture = 'sketch', inaccuracy = 0, weights: { view_reward, ...weights } = {} } = all;
  const shares = typeof gesture === 'object' && !Array.isArray(gesture) ? gesture : undefined;
  const kinds = shares ? Object.keys(shares) : [gesture].flat();
  const { click_depth: depth, click_miss: miss, cautious = false } = all;
  const time = given({ ...defaults.time, ...given(all.time ?? {}) });
  return given({
    name,
    family: name,
    base,
    error: all.error ?? 'volume',
    slice: all.slice ?? 'volume',
    gestures: GESTURES.filter((kind) => kinds.includes(kind)),
    gestureShares: shares,
    first: all.first ?? defaults.first ?? null,
    worstLabelFirst: all.worst_label_first ?? false,
    inaccuracyMm: inaccuracy,
    click: (depth ?? miss) === undefined ? undefined : { depth: depth ?? PEOPLES_CLICK_DEPTH, miss: miss ?? 0 },
    scribbleLength: all.scribble_length,
    slip: all.slip ?? (inaccuracy > 0 ? DEFAULT_SLIP : 0),
    persistent: all.persistent ?? false,
    cautious: Boolean(cautious),
    undoChance: typeof cautious === 'number' && cautious > 0 ? cautious : undefined,
    stopAt: all.stop_at ?? null,
    stopsWhenAccepted: all.stop_when_accepted ?? false,
    weights: {
      ...PAPER_WEIGHTS,
      ...defaults.weights,
      ...given<Partial<Weights>>({ ...weights, viewReward: view_reward }),
    },
    views: all.views ?? defaults.views ?? VIEWS,
    maxSeconds: all.max_seconds ?? defaults.maxSeconds,
    time: Object.keys(time).length > 0 ? { ...DEFAULT_TIME, ...time } : undefined,
  });
}

/** A user as run.json keeps it. */
export const userRecordOf = (spec: UserSpec): UserSpec => given({ ...spec, path: undefined });

function userOf(spec: UserSpec, ownParts: Partial<UserParts> = {}): User {
  const hand = { inaccuracyMm: spec.inaccuracyMm, click: spec.click, scribbleLength: spec.scribbleLength };
  const parts = {
    ...spec,
    chooseError: ERROR_PARTS[spec.error],
    rateSlices: SLICE_PARTS[spec.slice],
    draw: gesturesOf(hand),
    hand,
    ...ownParts,
  };
  return {
    ...(spec.base === 'cvpr2025' ? challengeUser(parts) : composeUser(parts)),
    stopsWhenAccepted: spec.stopsWhenAccepted,
    isContent: ({ jaccard }) => (jaccard ?? 0) >= (spec.stopAt ?? Infinity),
  };
}

async function actorOf(spec: UserSpec): Promise<User> {
  const { source, path = '' } = spec;
  if (!source) return userOf(spec);
  if (source.kind === 'script') return (await import('./script.js')).scriptedUser(path);
  return (await import('./module.js')).moduleUser(path, (parts) => userOf(spec, parts));
}

export async function createUser(spec: UserSpec): Promise<User> {
  return { ...(await actorOf(spec)), time: spec.time, maxSeconds: spec.maxSeconds };
}
