// Which follow-up cases are made from one source.
import { groupBy, range } from '../../base/collections.js';
import type { Random } from '../../base/random.js';
import type { Change, Factor, Family, Relation, SourceScene } from './relation.js';

export interface Plan {
  readonly relations: readonly Relation[];
  /** Apply all the factors of the image family at once, and those of the object family, as the paper does. */
  readonly combine: boolean;
  /** The most cases from one source. */
  readonly budget: number;
}

/** The cases of one relation, or of several that are combined. A case is the changes that it makes at once. */
export interface Batch {
  readonly relation: string;
  readonly family: Family;
  readonly cases: readonly (readonly Change[])[];
}

/** Every way to take one change from each factor or, where those are too many, a random `most` of them. */
function combinations(factors: readonly Factor[], most: number, random: Random): Change[][] {
  if (factors.reduce((count, factor) => count * factor.length, 1) <= most) {
    const extend = (heads: Change[][], factor: Factor): Change[][] =>
      heads.flatMap((head) => factor.map((change) => [...head, change]));
    return factors.reduce(extend, [[]]);
  }
  const drawn = new Map<string, Change[]>();
  while (drawn.size < most) {
    const picks = factors.map((factor) => random.integer(0, factor.length - 1));
    drawn.set(
      picks.join(),
      picks.map((pick, index) => factors[index][pick]),
    );
  }
  return [...drawn.values()];
}

/** Gives each batch a case in turn until the budget is spent, so that a large one cannot crowd out a small one. */
function withinBudget(batches: readonly Batch[], budget: number, random: Random): Batch[] {
  const turns = random
    .shuffled(batches)
    .flatMap((batch) => random.shuffled(range(batch.cases.length)).map((index, round) => ({ batch, index, round })));
  const taken = groupBy(turns.sort((a, b) => a.round - b.round).slice(0, budget), ({ batch }) => batch);
  return batches.map((batch) => {
    const indices = (taken.get(batch) ?? []).map(({ index }) => index).sort((a, b) => a - b);
    return { ...batch, cases: indices.map((index) => batch.cases[index]) };
  });
}

export function planFollowUps(scene: SourceScene, { relations, combine, budget }: Plan, random: Random): Batch[] {
  const applicable = relations
    .map(({ name, family, factors }) => ({ name, family, factors: factors(scene).filter(({ length }) => length > 0) }))
    .filter(({ factors }) => factors.length > 0);
  const isCombined = (family: Family): boolean => combine && family !== 'exact';
  const groups = groupBy(applicable, (relation) => (isCombined(relation.family) ? relation.family : relation));
  const batches = [...groups.values()].map((group): Batch => {
    const { family } = group[0];
    const factors = group.flatMap((relation) => relation.factors);
    const cases = isCombined(family) ? combinations(factors, budget, random) : factors.flat().map((change) => [change]);
    return { relation: group.map(({ name }) => name).join('+'), family, cases };
  });
  return withinBudget(batches, budget, random).filter(({ cases }) => cases.length > 0);
}
