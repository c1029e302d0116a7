// `test --update`: say how a run compares with the baseline, and then make it the baseline.
import { existsSync, rmSync } from 'node:fs';
import { groupBy } from '../base/collections.js';
import { InputError } from '../base/input-error.js';
import { counted } from '../base/text-table.js';
import type { Lock } from '../runs/lock.js';
import type { Run } from '../runs/open.js';
import type { Margins } from '../suites/gate-keys.js';
import { withAcceptances } from './acceptance.js';
import { acceptedFile, readAcceptances, writeAcceptances, type Acceptance } from './baseline-format.js';
import { writeBaseline } from './baseline-update.js';
import { hasBaseline, openBaseline } from './baseline.js';
import { failuresIn, untestedIn } from './checks/failure.js';
import { medianEditMs } from './checks/speed.js';
import { changeOfEditor } from './editor-identity.js';
import { measureNoise, type LiveRun } from './lockstep-run.js';
import { noiseText } from './noise.js';
import { requireComparable } from './pairing.js';
import type { ScoredTrial } from './scores.js';
import { judgeByBaseline, scoredTrials, withRequirements } from './test-run.js';
import { isOnBaseInputs, type Finding, type Verdict } from './verdict.js';

export interface Renewal {
  /** Of the suite's requirements, and of whether there was anything to record. */
  readonly verdict: Verdict;
  readonly updated: boolean;
  /** Of the run by the baseline that it replaces; null where they were not compared. */
  readonly replaced: Verdict | null;
}

interface Replaced {
  readonly old?: Run;
  readonly replaced: Verdict | null;
  readonly acceptances: readonly Acceptance[];
  readonly notes: readonly string[];
}

/** Whatever is wrong with the old baseline, the update is the remedy, and goes on. */
async function comparedWithOld(live: LiveRun, folder: string, margins: Margins): Promise<Replaced> {
  const nothing = { replaced: null, acceptances: [] };
  if (!hasBaseline(folder)) return { ...nothing, notes: ['There was no baseline before, so nothing was compared.'] };
  let old: Run | undefined;
  let acceptances: Acceptance[] = [];
  try {
    acceptances = readAcceptances(folder);
    old = openBaseline(folder);
    requireComparable(old.manifest, live.run.manifest, '');
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return {
      old,
      replaced: null,
      acceptances,
      notes: [`Nothing was compared with the old baseline: ${error.problems[0].problem}.`],
    };
  }
  const judged = withAcceptances((await judgeByBaseline(live, { baseline: old, margins })).verdict, acceptances);
  // The steps of the old baseline are about to go, and with them what these commands would repeat.
  const lasting = (each: Finding): Finding => (isOnBaseInputs(each) ? { ...each, replay: null } : each);
  const replaced = {
    ...judged,
    findings: judged.findings.map(lasting),
    improvements: judged.improvements.map(lasting),
  };
  return { old, replaced, acceptances, notes: [] };
}

function editMsOf(trials: readonly ScoredTrial[]): Map<string, number> {
  const medians = [...groupBy(trials, ({ editor }) => editor)].map(
    ([editor, own]) => [editor, medianEditMs(own)] as const,
  );
  return new Map(medians.filter(([, ms]) => ms >= 0).map(([editor, ms]) => [editor, Number(ms.toPrecision(3))]));
}

const isBroken = (trials: readonly ScoredTrial[]): boolean =>
  trials.every(({ failure }) => failure) ||
  (trials.some(({ failure }) => failure) && trials.every(({ steps }) => steps.length < 2));

/** A baseline may hold known failures, but one of nothing else would let every later version pass. */
export async function renewBaseline(live: LiveRun, folder: string, margins: Margins, lock: Lock): Promise<Renewal> {
  const trials = scoredTrials(live);
  const failures = failuresIn(trials);
  if ([...groupBy(trials, ({ editor }) => editor).values()].some(isBroken)) {
    const refusal = 'The baseline was not written: an editor failed in all of its trials, or at all of its edits.';
    return { verdict: withRequirements(live, trials, [...failures, refusal]), updated: false, replaced: null };
  }
  const { old, replaced, acceptances, notes } = await comparedWithOld(live, folder, margins);
  const noises = await measureNoise(live);
  writeBaseline(folder, {
    run: live.run,
    facts: { noises, editMs: editMsOf(trials) },
    old: old?.manifest ?? null,
    lock,
  });

  const ofRequirements = withRequirements(live, trials, [
    ...notes,
    ...[...noises].map(([editor, noise]) => noiseText(editor, noise)),
    ...untestedIn(trials).map(({ editor, message }) => `A test of ${editor} will give no verdict: ${message}.`),
    ...failures.map(
      (each) => `It records that ${each.editor} fails on ${each.case}, which later runs may too: ${each.message}`,
    ),
  ]);
  // What was accepted is now part of the baseline. Only a missed requirement is still a finding.
  const kept = acceptances.filter(({ id }) => ofRequirements.findings.some((each) => each.id === id));
  if (kept.length > 0) writeAcceptances(folder, kept);
  else if (existsSync(acceptedFile(folder))) rmSync(acceptedFile(folder));
  const verdict = withAcceptances(ofRequirements, kept);
  const written = `The baseline in ${folder} now holds this run's ${counted(trials.length, 'trial')}${changeOfEditor(old?.manifest, live.run.manifest)}`;
  const summary = verdict.verdict === 'pass' ? `${written}.` : `${written}, although they miss a requirement.`;
  const advice = verdict.verdict === 'pass' ? 'Commit the folder.' : 'Commit the folder only if that is meant.';
  return { verdict: { ...verdict, summary, notes: [...verdict.notes, advice] }, updated: true, replaced };
}
