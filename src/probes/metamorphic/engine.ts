// Metamorphic testing of one source: make follow-up cases, check each, and reduce the violations. It knows neither
// editors nor classifiers.
import { seededRandom } from '../../base/random.js';
import type { Grid } from '../../volume/grid.js';
import type { Image } from '../../volume/image.js';
import { planFollowUps, type Batch, type Plan } from './plan.js';
import type { Change, Family, SourceScene } from './relation.js';
import { joinWarps, warpImage, type Warp } from './warp.js';

/** How a program's answer to a follow-up case breaks the relation. */
export interface Breach {
  /** What happened, for people. */
  readonly summary: string;
  /** Two breaches with the same symptom count as one finding where families are compared. */
  readonly symptom: string;
}

/** A program under test, with one source input whose answer is known. */
export interface Subject<Input, Found extends Breach> {
  readonly program: string;
  readonly source: string;
  readonly scene: SourceScene;
  /** The program did nothing on this source, so that doing nothing again proves little. */
  readonly isIdle?: boolean;
  /** The follow-up case; null where the changes leave nothing to ask. */
  make(changes: readonly Change[], family: Family): Input | null;
  check(input: Input): Promise<Found | null>;
}

export interface Labelled {
  readonly program: string;
  readonly source: string;
  readonly relation: string;
  readonly family: Family;
}

/** What one relation found on one source. */
export interface Tally extends Labelled {
  readonly cases: number;
  readonly violations: number;
  readonly symptoms: readonly string[];
  readonly isIdle: boolean;
  readonly makeMs: number;
  readonly checkMs: number;
}

export interface Violation extends Labelled {
  /** The change that showed it first, and the mildest that still does. */
  readonly firstChange: string;
  readonly change: string;
  readonly summary: string;
}

interface Shown<Input, Found> {
  readonly changes: readonly Change[];
  readonly input: Input;
  readonly breach: Found;
}

interface Keeper<Input, Found> {
  /** The most violations of one relation that are reduced. Those that reduce to one change are kept once. */
  readonly most: number;
  keep(violation: Violation, input: Input, breach: Found): Promise<void>;
}

/** The picture after some changes, and the one warp by which everything else has to follow it. */
export function changedPicture(
  scene: SourceScene,
  changes: readonly Change[],
): { grid: Grid; image: Image | null; warp: Warp | null } {
  const warps = changes.flatMap((change) => change.warp ?? []);
  const warp = warps.length > 0 ? joinWarps(warps) : null;
  const grid = warp?.grid ?? scene.grid;
  const warped = scene.image && warp ? warpImage(scene.image, warp) : scene.image;
  const image = warped && changes.reduce((current, change) => change.filter?.(current, grid) ?? current, warped);
  return { grid, image, warp };
}

const labelOf = (changes: readonly Change[]): string => changes.map(({ label }) => label).join(', ');

const HALVINGS = 4;

/** Leaves out each change that the violation does not need, then weakens each of the rest by bisection. */
async function reduced<Input, Found extends Breach>(
  subject: Subject<Input, Found>,
  family: Family,
  first: Shown<Input, Found>,
): Promise<Shown<Input, Found>> {
  async function attempt(changes: readonly Change[]): Promise<Shown<Input, Found> | null> {
    const input = subject.make(changes, family);
    const breach = input && (await subject.check(input));
    return input && breach ? { changes, input, breach } : null;
  }
  let mildest = first;
  for (const change of first.changes) {
    const others = mildest.changes.filter((other) => other !== change);
    if (others.length > 0) mildest = (await attempt(others)) ?? mildest;
  }
  for (const [index, change] of mildest.changes.entries()) {
    for (let round = 0, passes = 0, fails = 1; change.scaled && round < HALVINGS; round++) {
      const share = (passes + fails) / 2;
      const milder = await attempt(mildest.changes.with(index, change.scaled(share)));
      if (milder) [mildest, fails] = [milder, share];
      else passes = share;
    }
  }
  return mildest;
}

async function probeBatch<Input, Found extends Breach>(
  subject: Subject<Input, Found>,
  { relation, family, cases }: Batch,
  keeper?: Keeper<Input, Found>,
): Promise<Tally> {
  const names = { program: subject.program, source: subject.source, relation, family };
  const tally = { cases: 0, violations: 0, makeMs: 0, checkMs: 0 };
  const [symptoms, keptChanges] = [new Set<string>(), new Set<string>()];
  for (const changes of cases) {
    const start = performance.now();
    const input = subject.make(changes, family);
    const made = performance.now();
    if (!input) continue;
    const breach = await subject.check(input);
    tally.cases++;
    tally.makeMs += made - start;
    tally.checkMs += performance.now() - made;
    if (!breach) continue;
    symptoms.add(breach.symptom);
    if (++tally.violations > (keeper?.most ?? 0)) continue;
    const mildest = await reduced(subject, family, { changes, input, breach });
    const labels = { firstChange: labelOf(changes), change: labelOf(mildest.changes) };
    if (keptChanges.has(labels.change)) continue;
    keptChanges.add(labels.change);
    await keeper?.keep({ ...names, ...labels, summary: mildest.breach.summary }, mildest.input, mildest.breach);
  }
  return { ...names, ...tally, symptoms: [...symptoms], isIdle: subject.isIdle ?? false };
}

export async function probe<Input, Found extends Breach>(
  subject: Subject<Input, Found>,
  plan: Plan,
  keeper?: Keeper<Input, Found>,
): Promise<Tally[]> {
  const { source, scene } = subject;
  const tallies: Tally[] = [];
  for (const batch of planFollowUps(scene, plan, seededRandom('metamorph', scene.seed, source))) {
    tallies.push(await probeBatch(subject, batch, keeper));
  }
  return tallies;
}
