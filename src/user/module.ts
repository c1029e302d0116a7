// A user supplied as a module: the settings of a suite's entry, and functions in place of any parts.
import { inspect } from 'node:util';
import { z } from 'zod';
import { InputError, messageOf } from '../base/input-error.js';
import type { Random } from '../base/random.js';
import { loadUserModule } from '../base/user-module.js';
import { given } from '../cases/source.js';
import type { Intent, Interaction, SliceGesture } from '../editing/contract.js';
import { checked } from '../formats/yaml.js';
import type { StepMeasures } from '../measures/keys.js';
import { wholeBox, type Box } from '../volume/box.js';
import type { GridSize, SpacingMm, Voxel } from '../volume/grid.js';
import { boundingBox, voxelsOf } from '../volume/mask.js';
import { voxelInSlice, type View } from '../volume/view.js';
import type { Turn, UserParts } from './compose.js';
import { drawingSchema, misplacedVoxel } from './drawing-schema.js';
import type { Aim } from './gestures/interaction.js';
import { shortlist } from './rating.js';
import { settingsSchema, type UserSettings } from './schema.js';
import type { Player, User } from './user.js';

/** Empty when a trial starts, and the same object throughout it. A module keeps in it what it likes. */
type Memory = Record<string, unknown>;

interface UserScene {
  /** From 1. */
  readonly step: number;
  readonly size: GridSize;
  /** In mm. */
  readonly spacing: SpacingMm;
  /** Of the current mask. */
  readonly measures: StepMeasures;
  /** The trial's own generator. */
  readonly random: Random;
  readonly memory: Memory;
  /** What the user did in the step before; null at the first. */
  readonly previous: Interaction | null;
}

interface SeenError {
  readonly intent: Intent;
  /** Where labels are corrected together, the one to add or remove. */
  readonly label?: number;
  readonly voxels: number;
  readonly boundaryVoxels: number;
  readonly box: Box;
}

interface SeenPiece {
  readonly view: View;
  readonly slice: number;
  readonly pixels: number;
  /** The error's extent in this view. */
  readonly firstSlice: number;
  readonly lastSlice: number;
}

/** The default export of a user's module. */
export interface UserModule extends UserSettings {
  /** The error with the highest rating is corrected. */
  rateError?(error: SeenError, scene: UserScene): number;
  /** The piece with the highest rating is drawn on. */
  rateSlice?(piece: SeenPiece, scene: UserScene): number;
  /** What is drawn on a piece, before the hand's inaccuracy is added. */
  draw?(
    piece: Aim<SliceGesture> & { readonly voxels: readonly Voxel[] },
    scene: UserScene,
  ): z.input<typeof drawingSchema>;
  /** True ends the trial with `target-reached`. */
  isContent?(measures: StepMeasures, memory: Memory): boolean;
}

const REMEDY = 'docs/users.md describes a module.';
const aFunction = z.custom((value) => typeof value === 'function', 'it must be a function').optional();
const moduleSchema = settingsSchema.extend({
  rateError: aFunction,
  rateSlice: aFunction,
  draw: aFunction,
  isContent: aFunction,
});

async function loadModule(file: string): Promise<UserModule> {
  const module = await loadUserModule(file);
  if (Object.keys(checked(moduleSchema, module, REMEDY, () => file)).length > 0) return module as UserModule;
  throw new InputError({ file, problem: 'its default export sets no part of a user', remedy: REMEDY });
}

export const settingsOfModule = async (file: string): Promise<UserSettings> =>
  settingsSchema.strip().parse(await loadModule(file));

/** A module within one trial. */
interface Visit {
  readonly module: UserModule;
  readonly file: string;
  readonly sceneOf: (turn: Turn) => UserScene;
}

/** Calls one of a module's functions, and blames the module for what it throws or wrongly returns. */
function answerOf<Answer>(file: string, name: string, schema: z.ZodType<Answer>, call: () => unknown): Answer {
  let answer: unknown;
  try {
    answer = call();
  } catch (error) {
    throw new InputError({ file, problem: `${name}() failed (${messageOf(error)})`, remedy: 'Mend it.' });
  }
  const { success, data, error } = schema.safeParse(answer);
  if (success) return data;
  const [{ path, message }] = error.issues;
  const cause = [...path, message].join(': ');
  const problem = `${name}() returned ${inspect(answer, { depth: 0, breakLength: Infinity })} (${cause})`;
  throw new InputError({ file, problem, remedy: REMEDY });
}

const rating = z.number();

const errorChoiceOf =
  ({ module, file, sceneOf }: Visit): UserParts['chooseError'] =>
  (errors, turn) => {
    const rated = errors.map((item) => {
      const { intent, label, voxels, boundaryVoxels } = item;
      const seen = { intent, label, voxels, boundaryVoxels, box: boundingBox(item) ?? wholeBox(item.size) };
      return { item, rating: answerOf(file, 'rateError', rating, () => module.rateError?.(seen, sceneOf(turn))) };
    });
    return shortlist(rated, (a, b) => b.voxels - a.voxels);
  };

const sliceRatingOf =
  ({ module, file, sceneOf }: Visit): UserParts['rateSlices'] =>
  (views, _, turn) => {
    const rated = views.flatMap(({ view, pieces }) => {
      const extent = { firstSlice: pieces[0].slice, lastSlice: pieces[pieces.length - 1].slice };
      return pieces.map((item) => {
        const seen = { view, slice: item.slice, pixels: item.pixels.voxels, ...extent };
        return { item, rating: answerOf(file, 'rateSlice', rating, () => module.rateSlice?.(seen, sceneOf(turn))) };
      });
    });
    // The reward for staying in a view is a factor, which would punish a negative rating.
    const floor = rated.reduce((least, each) => Math.min(least, each.rating), 0);
    return rated.map((each) => ({ ...each, rating: each.rating - floor }));
  };

const drawOf =
  ({ module, file, sceneOf }: Visit): UserParts['draw'] =>
  (aim, { pixels }, turn) => {
    const voxels = voxelsOf(pixels).map(([u, v]) => voxelInSlice([u, v], aim.view, aim.slice));
    const drawing = answerOf(file, 'draw', drawingSchema, () => module.draw?.({ ...aim, voxels }, sceneOf(turn)));
    const misplaced = misplacedVoxel(drawing, aim, turn.situation.grid.size);
    if (misplaced) throw new InputError({ file, problem: `draw() returned ${misplaced}`, remedy: REMEDY });
    return drawing;
  };

/** The parts that a module has functions for. */
const partsOf = (visit: Visit): Partial<UserParts> =>
  given({
    chooseError: visit.module.rateError && errorChoiceOf(visit),
    rateSlices: visit.module.rateSlice && sliceRatingOf(visit),
    draw: visit.module.draw && drawOf(visit),
  });

/** The user that `compose` makes, with the module's functions as its parts and a new memory in each trial. */
export async function moduleUser(file: string, compose: (parts?: Partial<UserParts>) => User): Promise<User> {
  const module = await loadModule(file);
  const start: User['start'] = (trial) => {
    const memory = {};
    let previous: Interaction | null = null;
    function sceneOf({ step, random, situation: { grid, measures } }: Turn): UserScene {
      return { step, size: grid.size, spacing: grid.spacingMm, measures, random, memory, previous };
    }
    const player = compose(partsOf({ module, file, sceneOf })).start(trial);
    const play: Player = (situation) => {
      const move = player(situation);
      previous = move?.interaction ?? previous;
      return move;
    };
    const isContent: Player['isContent'] = (measures) =>
      answerOf(file, 'isContent', z.boolean(), () => module.isContent?.(measures, memory));
    return Object.assign(play, { hasMovesPlanned: player.hasMovesPlanned, isContent: module.isContent && isContent });
  };
  return { ...compose(), start };
}
