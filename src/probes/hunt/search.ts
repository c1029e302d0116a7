// The hunt on one case. A user corrects it, and before each of that user's steps other inputs are tried and taken back.
import { seededRandom, type Random } from '../../base/random.js';
import { isFailure, type EditorFailure } from '../../editing/host.js';
import { caseAssessor, type AssessedMasks } from '../../measures/assess-case.js';
import { usableViews } from '../../user/choose-slice.js';
import { createUser, type UserSpec } from '../../user/named.js';
import type { Move, Player } from '../../user/user.js';
import { voxelCount } from '../../volume/mask.js';
import { harmOf } from './harm.js';
import { Inputs, type Bounds, type Input } from './inputs.js';
import { Picker, type Coverage } from './novelty.js';
import { Prober, type ProbedCase } from './prober.js';
import type { HuntSettings } from './stored.js';

/** As far as the user `unsteady` ever strays. */
export const DEFAULT_JITTER_MM = 3;

export interface Search extends HuntSettings, ProbedCase {
  readonly user: UserSpec;
}

export interface Suspect {
  /** The user's steps, and last the harmful one. */
  readonly moves: readonly Move[];
  /** Infinity where the editor failed. */
  readonly severity: number;
}

export interface Searched {
  readonly edits: number;
  /** The worst input on each error of each mask, worst first. */
  readonly suspects: readonly Suspect[];
  /** Why the search could not go on: the editor did not open the case, or did not survive steps that it had. */
  readonly failure: EditorFailure | null;
}

const EDITS_PER_MASK = 20;
/** The share of a mask's edits that go to new kinds of input. The rest vary the most harmful one, if any is. */
const EXPLORING_SHARE = 0.7;
/** An input is worth varying once it spoils this share of what would make it harmful. */
const LEAST_PROMISE = 0.25;
/** A time-out takes long, and a crash is rarely news after a few. */
const MOST_FAILURES = 3;

interface Outcome {
  /** Null where the editor failed. */
  readonly after: AssessedMasks | null;
  /** Rises with the harm, and with the spoiled voxels while there is none yet. */
  readonly promise: number;
}

class Hunter {
  failure: EditorFailure | null = null;
  readonly suspects = new Map<string, Suspect>();
  private readonly coverage: Coverage = new Map();
  private readonly assess: ReturnType<typeof caseAssessor>;
  private situation: AssessedMasks;
  private failures = 0;
  private isSpent = false;

  constructor(
    private readonly search: Search,
    private readonly prober: Prober,
    private readonly bounds: Bounds,
    private readonly random: Random,
  ) {
    this.assess = caseAssessor(search.theCase);
    this.situation = this.assess(prober.masks);
  }

  async hunt(player: Player): Promise<void> {
    const { budget, steps } = this.search;
    const masks = Math.min(steps, Math.ceil(budget / EDITS_PER_MASK));
    for (let left = masks; left > 0 && this.canGoOn(); left--) {
      await this.probe(Math.floor((budget - this.prober.edits) / left) - 1);
      const move = this.canGoOn() && player(this.situation);
      if (!move) continue;
      const { after } = await this.attempt(move, 'user');
      // A perfect mask leaves nothing to try, so the hunt stays on the one before.
      if (!after || after.errors.length === 0) continue;
      this.prober.keep(move, after.masks);
      this.situation = after;
    }
  }

  private canGoOn(): boolean {
    return !this.isSpent && this.prober.edits < this.search.budget && this.situation.errors.length > 0;
  }

  private async probe(edits: number): Promise<void> {
    const { situation, prober } = this;
    const picker = new Picker(new Inputs(situation, this.bounds, this.random), situation, this.coverage);
    let lead: { input: Input; promise: number } | undefined;
    for (const start = prober.edits; prober.edits - start < edits && this.canGoOn();) {
      const isExploring = prober.edits - start < EXPLORING_SHARE * edits;
      const input = (lead && !isExploring ? picker.near(lead.input) : null) ?? picker.novel();
      if (!input) return;
      const { promise } = await this.attempt(input.move, `error of ${input.error.label} at ${input.error.runs[0]}`);
      if (promise > (lead?.promise ?? LEAST_PROMISE)) lead = { input, promise };
    }
  }

  /** Of the harmful inputs with one `target` on one mask, only the worst is remembered. */
  private async attempt(move: Move, target: string): Promise<Outcome> {
    const { prober, situation, search } = this;
    const edited = await prober.attempt(move);
    if (isFailure(edited)) {
      this.suspect(move, target, Infinity);
      this.isSpent = ++this.failures >= MOST_FAILURES || prober.edits + prober.path.length >= search.budget;
      if (!this.isSpent) this.failure = await prober.reopen();
      this.isSpent ||= this.failure !== null;
      return { after: null, promise: 0 };
    }
    const after = this.assess(edited.masks);
    const { severity, spoiledShare } = harmOf(situation, move.interaction, after, search);
    if (severity > 1) this.suspect(move, target, severity);
    return { after, promise: severity + spoiledShare / search.margins.jaccard };
  }

  private suspect(move: Move, target: string, severity: number): void {
    const { path } = this.prober;
    const key = `${path.length} ${target}`;
    if (severity <= (this.suspects.get(key)?.severity ?? 0)) return;
    this.suspects.set(key, { moves: [...path.map((kept) => kept.move), move], severity });
  }
}

export const worstFirst = (a: Pick<Suspect, 'severity'>, b: Pick<Suspect, 'severity'>): number =>
  Number(a.severity < b.severity) - Number(a.severity > b.severity);

export async function searchCase(search: Search): Promise<Searched> {
  const { theCase, host, seed, jitterMm } = search;
  const prober = await Prober.open(search);
  if (isFailure(prober)) return { edits: 0, suspects: [], failure: prober };
  const { info } = prober.session;

  // The hunt takes inputs back itself, so the user must not.
  const user = await createUser({ ...search.user, cautious: false });
  const gestures = user.gestures.filter((kind) => info.accepts.includes(kind));
  const bounds = { gestures, views: usableViews(theCase.grid, search.user.views), jitterMm };
  const random = seededRandom('hunt', seed, voxelCount(theCase.reference));
  const hunter = new Hunter(search, prober, bounds, random);
  await hunter.hunt(user.start({ caseName: theCase.name, random, accepts: info.accepts }));
  const notClosed = await host.close();
  const suspects = [...hunter.suspects.values()].sort(worstFirst);
  return { edits: prober.edits, suspects, failure: hunter.failure ?? notClosed };
}
