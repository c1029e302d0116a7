import type { z } from 'zod';
import { InputError, type Warn } from '../../base/input-error.js';
import { counted } from '../../base/text-table.js';
import type { RowEdit } from '../../formats/table-edit.js';
import { abstentionAt } from '../../oracles/learned/abstention.js';
import { compareReviewers } from '../../oracles/learned/agreement.js';
import { ownTrust, type Trust } from '../../oracles/learned/classify.js';
import { judgeCandidate, judgeMask, type Judge } from '../../oracles/learned/judge.js';
import { changeLedger, verdictEdit } from '../../oracles/learned/ledger-edit.js';
import { entriesOfVersion, entryOf, ORACLE, type Entry, type Ledger } from '../../oracles/learned/ledger.js';
import { maskFlags, readOracle, type Model } from '../../oracles/learned/model.js';
import { pairMeasurer } from '../../oracles/learned/pair-store.js';
import type { Judgement, ReviewerComparison } from '../../oracles/learned/results.js';
import { JUDGING_DEFAULTS } from '../../oracles/learned/settings.js';
import { doubtsAboutPrecision } from '../../oracles/learned/training-doubts.js';
import type { OracleVerdict } from '../../oracles/learned/verdicts.js';
import { agreementOptions, judgeOptions, type AgreementOptions, type JudgeOptions } from '../../schemas/oracle.js';
import type { judgingShape } from '../../schemas/oracle.js';
import { maskSettingsOf, openLedger } from './input.js';

type JudgingOptions = z.output<z.ZodObject<typeof judgingShape>>;

function trustIn(model: Model, file: string, { precision, max_error, warn = console.warn }: JudgingOptions): Trust {
  if (precision === undefined) return max_error === undefined ? ownTrust(model) : { maxError: max_error };
  if (max_error !== undefined) {
    throw new InputError({ problem: 'there are two rules for abstaining', remedy: 'Give --precision or --max-error.' });
  }
  const abstention = abstentionAt(model, precision, file);
  if (precision !== model.precision) for (const doubt of doubtsAboutPrecision(abstention)) warn(`${file}: ${doubt}`);
  return abstention;
}

/** Masks are read as in training, but for what the options say otherwise, which gets a warning. */
function judgeFor(ledger: Ledger, file: string, options: JudgingOptions): Judge {
  const { warn = console.warn, onMeasure, policy = JUDGING_DEFAULTS.policy } = options;
  const model = readOracle(file, warn);
  const masks = { ...model.masks, ...maskSettingsOf(options) };
  if (model.masks && maskFlags(masks) !== maskFlags(model.masks)) {
    const [now, then] = [masks, model.masks].map((each) => maskFlags(each) || 'no flags');
    warn(`${file}: masks are now read with ${now}, but in training with ${then}.`);
  }
  const measure = pairMeasurer(ledger, model.measures, { ...masks, warn, onMeasure });
  return { model, measure, policy, trust: trustIn(model, file, options) };
}

function warnOfDropped(ledger: Ledger, candidate: string, warn: Warn): void {
  const earlier = ledger.versions.slice(0, ledger.versions.indexOf(candidate));
  const dropped = [...ledger.cases]
    .filter(([name, own]) => own.some(({ version }) => earlier.includes(version)) && !entryOf(ledger, name, candidate))
    .map(([name]) => name);
  if (dropped.length === 0) return;
  const lack = `${candidate} lacks ${counted(dropped.length, 'case')} of earlier versions, such as "${dropped[0]}"`;
  warn(`${ledger.file}: ${lack}. The verdict says nothing of those.`);
}

/** People may have judged while the oracle was at work, so each row is looked up again. */
function recordVerdicts(file: string, judged: readonly Entry[], { cases }: Judgement, warn: Warn): void {
  let overturned: string[] = [];
  function editsFor(ledger: Ledger): RowEdit[] {
    overturned = [];
    return cases.flatMap(({ verdict: said, by }, place) => {
      const entry = entryOf(ledger, judged[place].case, judged[place].version);
      const verdict = said === 'unknown' ? null : said;
      if (by !== 'oracle' || entry?.mask !== judged[place].mask || verdict === entry.oracleVerdict) return [];
      const change = `the oracle's verdict "${entry.oracleVerdict}" is now ${verdict ?? 'open'}`;
      if (entry.oracleVerdict) overturned.push(`${file}:${entry.line}: ${change}.`);
      return verdictEdit(ledger, entry, ORACLE, verdict);
    });
  }
  changeLedger(file, editsFor);
  for (const change of overturned) warn(`${change} A person's verdict needs another name than "${ORACLE}" under "by".`);
}

/** A verdict on each mask of one version of a ledger, and on the version. */
export async function judgeVersion(file: string, asked: JudgeOptions): Promise<Judgement> {
  const options = judgeOptions.read(asked);
  const { candidate, pass_rate = JUDGING_DEFAULTS.passRate, warn = console.warn } = options;
  const ledger = openLedger(file, options);
  const entries = entriesOfVersion(ledger, candidate);
  const judge = judgeFor(ledger, options.model, options);
  warnOfDropped(ledger, candidate, warn);
  const judgement = await judgeCandidate(ledger, candidate, judge, pass_rate);
  if (options.write) recordVerdicts(file, entries, judgement, warn);
  return judgement;
}

/** How far a ledger's reviewers agree with each other, and the oracle with them. */
export async function reviewerAgreement(file: string, asked: AgreementOptions = {}): Promise<ReviewerComparison> {
  const options = agreementOptions.read(asked);
  const ledger = openLedger(file, options);
  if (options.model === undefined) {
    const stray = (['precision', 'max_error', 'policy'] as const).find((key) => options[key] !== undefined);
    if (stray) throw new InputError({ problem: `the option ${stray} is for a model`, remedy: 'Give --model too.' });
    return compareReviewers(ledger);
  }
  const judge = judgeFor(ledger, options.model, options);
  const verdicts = new Map<Entry, OracleVerdict>();
  for (const entry of ledger.entries.filter(({ reviews }) => reviews.length > 0)) {
    const { verdict, comparisons } = await judgeMask(ledger, entry, judge);
    if (comparisons.length > 0) verdicts.set(entry, verdict);
  }
  return compareReviewers(ledger, (entry) => verdicts.get(entry) ?? null);
}
