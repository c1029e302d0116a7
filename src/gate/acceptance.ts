// Findings that a person has looked at and accepted. They are listed, and count again only if they grow.
import { InputError, suggest } from '../base/input-error.js';
import type { Acceptance } from './baseline-format.js';
import { otherStepsIn } from './checks/lockstep.js';
import { withoutPaths } from './portable.js';
import { verdictOf, type Finding, type Verdict } from './verdict.js';

/** A finding has grown where its loss is more than this many times the accepted one. */
const GROWTH = 1.1;

const lossOf = ({ base, new: now }: Acceptance | Finding): number | null =>
  base === null || now === null ? null : Math.abs(now - base);

/** A finding grows with its loss, with the number of its steps, and by coming at an earlier step. */
function hasGrown(finding: Finding, accepted: Acceptance): boolean {
  const [was, now] = [lossOf(accepted), lossOf(finding)];
  if (was !== null && (now === null || now > GROWTH * was)) return true;
  return (finding.step ?? 0) < (accepted.step ?? 0) || otherStepsIn(finding.message) > otherStepsIn(accepted.message);
}

/** These speak for the whole suite and can never grow, so to accept one would turn its check off. */
const isAcceptable = ({ check, outcome }: Finding): boolean =>
  check !== 'expect' && !(check === 'missing' && outcome === 'unsure');

/** Whether a finding is among those accepted and has not grown, or is about to be accepted by its id. */
export const isAccepted = (
  finding: Finding,
  acceptances: readonly Acceptance[],
  ids: readonly string[] = [],
): boolean =>
  ids.includes(finding.id) || acceptances.some((each) => each.id === finding.id && !hasGrown(finding, each));

export function withAcceptances(verdict: Verdict, acceptances: readonly Acceptance[]): Verdict {
  const byId = new Map(acceptances.map((each) => [each.id, each]));
  const [open, accepted] = [[] as Finding[], [] as Verdict['accepted'][number][]];
  for (const finding of verdict.findings) {
    const known = byId.get(finding.id);
    if (!known || !isAcceptable(finding)) open.push(finding);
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
    if (found && !isAcceptable(found)) {
      const remedy =
        'If the change is meant, renew the baseline with --update. Otherwise mend the editor or the suite.';
      throw new InputError({
        problem: `the finding "${id}" cannot be accepted, since that would turn its check off`,
        remedy,
      });
    }
    if (found)
      return { id, reason, message: withoutPaths(found.message), step: found.step, base: found.base, new: found.new };
    const known = findings.slice(0, 20).map((each) => each.id);
    throw new InputError({ problem: `this run has no finding "${id}" to accept`, remedy: suggest(id, known) });
  });
  return [...earlier.filter(({ id }) => !ids.includes(id)), ...fresh];
}
