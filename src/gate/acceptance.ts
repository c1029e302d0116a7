// Findings that a person has looked at and accepted. They are listed, and count again only if they grow.
import { InputError, suggest } from '../base/input-error.js';
import type { Acceptance } from './baseline-format.js';
import { withoutPaths } from './portable.js';
import { verdictOf, type Finding, type Verdict } from './verdict.js';

/** A finding has grown where its loss is more than this many times the accepted one. */
const GROWTH = 1.1;

const lossOf = ({ base, new: now }: Acceptance | Finding): number | null =>
  base === null || now === null ? null : Math.abs(now - base);

/** A finding without values, such as a crash, grows by coming at an earlier step. */
function hasGrown(finding: Finding, accepted: Acceptance): boolean {
  const [was, now] = [lossOf(accepted), lossOf(finding)];
  if (was !== null) return now === null || now > GROWTH * was;
  return (finding.step ?? 0) < (accepted.step ?? 0);
}

export function withAcceptances(verdict: Verdict, acceptances: readonly Acceptance[]): Verdict {
  const byId = new Map(acceptances.map((each) => [each.id, each]));
  const [open, accepted] = [[] as Finding[], [] as Verdict['accepted'][number][]];
  for (const finding of verdict.findings) {
    const known = byId.get(finding.id);
    if (!known) open.push(finding);
    else if (!hasGrown(finding, known)) accepted.push({ ...finding, reason: known.reason });
    else
      open.push({ ...finding, message: `${finding.message}. It has grown since it was accepted as: ${known.message}` });
  }
  return verdictOf([...open, ...verdict.improvements, ...verdict.notes], { ...verdict, accepted });
}

/** The earlier acceptances with those of some findings of a verdict, which has none applied yet. */
export function accepting(
  earlier: readonly Acceptance[],
  { findings }: Verdict,
  ids: readonly string[],
  reason: string,
): Acceptance[] {
  const fresh = [...new Set(ids)].map((id): Acceptance => {
    const found = findings.find((each) => each.id === id);
    if (found)
      return { id, reason, message: withoutPaths(found.message), step: found.step, base: found.base, new: found.new };
    const known = findings.slice(0, 20).map((each) => each.id);
    throw new InputError({ problem: `this run has no finding "${id}" to accept`, remedy: suggest(id, known) });
  });
  return [...earlier.filter(({ id }) => !ids.includes(id)), ...fresh];
}
