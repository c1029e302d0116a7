// How far reviewers agree with each other, and the oracle with them.
import { groupBy } from '../../base/collections.js';
import { mean } from '../../base/summary-statistics.js';
import { folded } from '../../cases/labels.js';
import { sameReviewer } from './ledger-rows.js';
import { ORACLE, REFERENCE, type Entry, type Ledger, type Review } from './ledger.js';
import type { Agreement } from './model-file.js';
import type { ReviewerComparison } from './results.js';
import type { OracleVerdict } from './verdicts.js';

type Said = Pick<Review, 'by' | 'verdict'>;
type Pair = readonly [Said, Said];

/** Cohen's kappa. Where the two sides are not two fixed people, chance is reckoned from both sides together. */
function agreementOf(pairs: readonly Pair[], hasFixedSides: boolean): Agreement {
  const agreement = mean(pairs.map(([a, b]) => Number(a.verdict === b.verdict)));
  const shares = [0, 1].map((side) => mean(pairs.map((pair) => Number(pair[side].verdict === 'correct'))));
  const [p, q] = hasFixedSides ? shares : [mean(shares), mean(shares)];
  const byChance = p * q + (1 - p) * (1 - q);
  return { pairs: pairs.length, agreement, kappa: byChance < 1 ? (agreement - byChance) / (1 - byChance) : null };
}

/** A reference is correct by definition, which is no reviewer's opinion. */
const opinionsOn = ({ reviews }: Entry): Review[] => reviews.filter(({ by }) => !sameReviewer(by, REFERENCE));

const namesIn = (pair: Pair): string => JSON.stringify(pair.map(({ by }) => folded(by)));

interface JudgedMask {
  readonly entries: readonly Entry[];
  /** One for each person, by name. */
  readonly reviews: readonly Said[];
}

/** A file that stands in several rows of one case or group is one mask, and a person's last verdict on it counts. */
function judgedMasks({ entries }: Ledger): JudgedMask[] {
  const judged = entries.filter((entry) => opinionsOn(entry).length > 0);
  return [...groupBy(judged, (entry) => JSON.stringify([entry.group ?? entry.case, entry.mask])).values()].map(
    (own) => {
      const byName = new Map(own.flatMap(opinionsOn).map((review) => [folded(review.by), review]));
      const reviews = [...byName].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, { by, verdict }]) => ({ by, verdict }));
      return { entries: own, reviews };
    },
  );
}

/** `oracleOn` gives the oracle's verdict on a mask; by default the one that the ledger records. Null is not asked. */
export function compareReviewers(
  ledger: Ledger,
  oracleOn = ({ oracleVerdict }: Entry): OracleVerdict | null => oracleVerdict,
): ReviewerComparison {
  const masks = judgedMasks(ledger);
  const ofPeople = masks.flatMap(({ reviews }) =>
    reviews.flatMap((first, at) => reviews.slice(at + 1).map((second): Pair => [first, second])),
  );
  const beside = ledger.entries.flatMap((entry) =>
    opinionsOn(entry).map((review) => ({ review, said: oracleOn(entry) })),
  );
  const withOracle = beside.flatMap(({ review, said }): Pair[] =>
    said && said !== 'unknown' ? [[review, { by: ORACLE, verdict: said }]] : [],
  );
  const abstained = beside.filter(({ said }) => said === 'unknown').length;
  const byNames = groupBy([...ofPeople, ...withOracle], namesIn);
  const byName = groupBy(
    masks.flatMap(({ reviews }) => reviews),
    ({ by }) => folded(by),
  );
  return {
    reviewers: [...byName.values()].map((own) => ({
      name: own[0].by,
      verdicts: own.length,
      correct: own.filter(({ verdict }) => verdict === 'correct').length,
    })),
    pairs: [...byNames.values()].map((own) => ({ a: own[0][0].by, b: own[0][1].by, ...agreementOf(own, true) })),
    people: ofPeople.length > 0 ? agreementOf(ofPeople, new Set(ofPeople.map(namesIn)).size === 1) : null,
    oracle: withOracle.length > 0 ? { ...agreementOf(withOracle, true), abstained } : null,
    disputed: masks
      .filter(({ reviews }) => reviews.some(({ verdict }) => verdict !== reviews[0].verdict))
      .map(({ entries: [entry], reviews }) => ({
        case: entry.case,
        version: entry.version,
        reviews,
        oracle: oracleOn(entry) ?? 'unknown',
      })),
  };
}
