// Judging a version of a ledger by the earlier ones.
import { classify, type Trust } from './classify.js';
import { entriesOfVersion, judgedBefore, type Entry, type Ledger } from './ledger.js';
import { measuresUsed, type Model } from './model.js';
import type { PairMeasurer } from './pair-store.js';
import type { CaseJudgement, Judgement } from './results.js';
import type { Policy } from './settings.js';
import { caseVerdict, inferredVerdict, versionVerdict, type OracleVerdict } from './verdicts.js';

export interface Judge {
  readonly model: Model;
  readonly measure: PairMeasurer;
  readonly policy: Policy;
  readonly trust: Trust;
}

type Compared = CaseJudgement['comparisons'][number];

/** The oracle's verdict on a mask, whatever people have said of it. */
export async function judgeMask(ledger: Ledger, entry: Entry, judge: Judge): Promise<CaseJudgement> {
  const { model, measure, policy, trust } = judge;
  const comparisons: Compared[] = [];
  for (const earlier of judgedBefore(ledger, entry).slice(policy === 'latest' ? -1 : 0)) {
    const pair = await measure(earlier, entry, measuresUsed(model));
    comparisons.push({ version: earlier.version, earlier: earlier.verdict, ...classify(model, pair, trust) });
  }
  const verdict = caseVerdict(comparisons, policy);
  const rule = reasonFor(verdict, comparisons, 'cutoffs' in trust || model.trees !== undefined);
  return { case: entry.case, verdict, rule, by: 'oracle', comparisons, reviews: [] };
}

function judgedByPeople(entry: Entry): CaseJudgement {
  const reviews = entry.reviews.map(({ by, verdict }) => ({ by, verdict }));
  const said = reviews.map(({ by, verdict }) => `${by || 'unnamed'}: ${verdict}`).join(', ');
  const rule =
    reviews.length === 1 ? "a person's verdict" : `${entry.verdict ? 'reviewers' : 'a tie of reviewers'} (${said})`;
  return { case: entry.case, verdict: entry.verdict ?? 'unknown', rule, by: 'person', comparisons: [], reviews };
}

/** `passRate` is the share of correct cases from which the version is correct. */
export async function judgeCandidate(
  ledger: Ledger,
  candidate: string,
  judge: Judge,
  passRate: number,
): Promise<Judgement> {
  const cases: CaseJudgement[] = [];
  for (const entry of entriesOfVersion(ledger, candidate)) {
    cases.push(entry.reviews.length > 0 ? judgedByPeople(entry) : await judgeMask(ledger, entry, judge));
  }
  const verdicts = cases.map(({ verdict }) => verdict);
  const { trust } = judge;
  return { verdict: versionVerdict(verdicts, passRate), cases, ...('cutoffs' in trust && { abstention: trust }) };
}

function reasonFor(verdict: OracleVerdict, all: readonly Compared[], byProbability: boolean): string {
  const cited = ({ rule, version, earlier }: Compared): string => `${rule}, beside the ${earlier} ${version}`;
  const doubtful = all.findLast(({ trusted }) => !trusted);
  if (verdict === 'unknown' && doubtful)
    return `${cited(doubtful)}; ${byProbability ? 'that is not sure enough' : 'this rule errs too often'}`;
  const sure = all.filter(({ trusted }) => trusted);
  const inferred = sure.map(({ earlier, consistency }) => inferredVerdict(earlier, consistency));
  if (verdict === 'unknown' && inferred.includes('correct')) return 'the earlier versions are tied';
  if (all.length === 0) return "no earlier version of this case has a person's verdict";
  return cited(sure[inferred.lastIndexOf(verdict)]);
}
