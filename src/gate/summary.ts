// A verdict in one plain sentence.
import { groupBy } from '../base/collections.js';
import { counted } from '../base/text-table.js';
import { figureWords } from './figure-words.js';
import { GATED_MEASURES, shown } from './scores.js';
import type { Effect, Finding, Verdict } from './verdict.js';

const MOST_CLAUSES = 3;

const listOf = (parts: readonly string[]): string => new Intl.ListFormat('en-GB').format(parts);

const inGroup = ({ by, group }: Effect | Finding): string => (group === null ? '' : ` for ${by} ${group}`);

/** What a finding says, without its cases. Findings that say the same are counted together. */
function claimOf(finding: Finding): string {
  const { check, measure, outcome } = finding;
  const is = outcome === 'fail' ? 'is' : 'may be';
  if (check === 'missing' && outcome === 'unsure') return 'no trial made an edit';
  if (check === 'missing') return `${finding.case === null ? 'an editor' : 'a case'} of the base is missing`;
  if (check === 'requirement') return 'a requirement is missed';
  if (check === 'oracle') return `the oracle ${outcome === 'fail' ? 'rejects' : 'doubts'} the last mask`;
  if (check === 'speed') return 'the editor is too slow';
  if (check === 'expect') return measure ? 'the steps are not the same' : 'the new version is not clearly better';
  if (check === 'harm') return 'the new version does clear harm';
  if (check === 'collateral') return `edits of another label harm ${finding.group}`;
  if (measure === null) return 'the editor fails';
  if (finding.new === null) return 'the editor empties the mask';
  if (finding.case !== null) return `single steps are worse${inGroup(finding)}`;
  const figure = check === 'lockstep' ? "overlap on the base's own inputs" : figureWords(measure);
  return `the ${figure} ${is} worse${inGroup(finding)}`;
}

function claimsOf(findings: readonly Finding[], suiteCases: number): string {
  const claims = [...groupBy(findings, claimOf)].map(([claim, own]) => {
    const { size } = new Set(own.flatMap((each) => each.case ?? []));
    const isCounted = size > 0 && !['missing', 'expect'].includes(own[0].check);
    return isCounted ? `${claim} in ${size} of ${counted(Math.max(size, suiteCases), 'case')}` : claim;
  });
  return listOf(claims.length > MOST_CLAUSES ? [...claims.slice(0, MOST_CLAUSES - 1), 'more is listed below'] : claims);
}

const changeOf = (effect: Effect): string =>
  `the ${figureWords(effect.measure)} went from ${shown(effect.measure, effect.base)} to ${shown(effect.measure, effect.new)}`;

function passSentence({ effects, improvements, accepted, cases }: Omit<Verdict, 'summary'>, gains: Effect[]): string {
  const suite = counted(cases.length, 'case');
  if (accepted.length > 0)
    return `apart from ${counted(accepted.length, 'accepted finding')}, nothing shows that the new version is worse in ${suite}`;
  if (effects.length === 0) return `there is no finding in ${suite}`;
  if (effects.every((each) => each.difference === 0) && improvements.length === 0) {
    return `the new version scores exactly as the base does in ${suite}`;
  }
  const losses = effects.filter(({ outcome }) => outcome === 'worse');
  const price = losses.slice(0, 1).map((each) => `, though the ${figureWords(each.measure)} is worse${inGroup(each)}`);
  const claim =
    gains.length > 0 ? 'the new version is better on average over' : 'nothing shows that the new version is worse in';
  const isOneEditor = effects.every(({ editor }) => editor === effects[0].editor);
  const change = isOneEditor ? `: ${listOf((gains.length > 0 ? gains : effects.slice(0, 1)).map(changeOf))}` : '';
  return `${claim} ${suite}${change}${price.join('')}`;
}

export function summaryOf(verdict: Omit<Verdict, 'summary'>): string {
  const { effects, findings, cases } = verdict;
  const gains = effects.filter(
    ({ outcome, group, measure }) =>
      outcome === 'better' && group === null && GATED_MEASURES.some((m) => m === measure),
  );
  const deciding = findings.filter(({ outcome }) => outcome === verdict.verdict);
  const although = gains.length > 0 ? `, although ${changeOf(gains[0])}` : '';
  const count = effects.length === 0 ? `${counted(findings.length, 'finding')}: ` : '';
  const sentence =
    deciding.length > 0 ? count + claimsOf(deciding, cases.length) + although : passSentence(verdict, gains);
  return `${sentence[0].toUpperCase()}${sentence.slice(1)}.`;
}
