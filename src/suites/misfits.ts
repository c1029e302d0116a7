// What keeps a run's users, editors and cases from working with each other, as far as it shows before the first trial.
import type { InputProblem } from '../base/input-error.js';
import { largest } from '../base/summary-statistics.js';
import { sha256, type CaseRecord } from '../runs/manifest.js';
import type { OraclePanel } from '../simulation/oracle-panel.js';
import { CHALLENGE_CLICK_ROUNDS } from '../user/cvpr2025.js';
import type { User } from '../user/user.js';
import type { PlannedEditor } from './plan-editors.js';
import type { Plan } from './plan.js';

const EMPTY_MASK_HASH = sha256('');

export function editorMisfits({ name, info }: PlannedEditor, cases: readonly CaseRecord[]): InputProblem[] {
  const problems: InputProblem[] = [];
  const bare = cases.filter(({ hashes }) => hashes.image === null).map((each) => each.name);
  if (info?.needsImage && bare.length > 0) {
    const problem = `the editor ${name} needs an image, and there is none for ${bare.join(', ')}`;
    problems.push({ problem, remedy: 'Give the image, or leave out those cases or that editor.' });
  }
  if (info && !info.start && cases.some(({ start }) => start)) {
    problems.push({
      problem: `the editor ${name} cannot start by itself, as "start: editor" asks`,
      remedy: 'Let it say "start: true" and make a first prediction, or open with a gesture, as in --first box3d.',
    });
  }
  return problems;
}

export function userMisfits(
  user: User,
  name: string,
  editors: readonly PlannedEditor[],
  panel: OraclePanel,
): InputProblem[] {
  const { gestures, first, stopsWhenAccepted, scriptedSteps } = user;
  const unfit = editors.filter(({ info }) => info && !gestures.some((gesture) => info.accepts.includes(gesture)));
  // Fixed inputs were found on one editor, and the others need not take them.
  const problems = (scriptedSteps && unfit.length < editors.length ? [] : unfit).map((editor) => ({
    problem: `the user ${name} (${gestures.join(', ')}) and the editor ${editor.name} (${editor.info?.accepts.join(', ')}) have no gesture in common`,
    remedy: 'Choose a user who makes a gesture that the editor accepts.',
  }));
  for (const editor of editors.filter(({ info }) => first && info && !info.accepts.includes(first))) {
    const problem = `the user ${name} opens with ${first}, which the editor ${editor.name} does not accept`;
    problems.push({ problem, remedy: `Set "first" to one of: ${editor.info?.accepts.join(', ')}.` });
  }
  if (stopsWhenAccepted && panel.records.length === 0) {
    const problem = `the user ${name} stops when an oracle accepts, and the run has no oracle`;
    problems.push({ problem, remedy: 'Give --oracle or --graphic-oracle.' });
  }
  return problems;
}

function maskWarnings({ editors, users }: Plan, cases: readonly CaseRecord[]): string[] {
  const startsFromMask = cases.some(({ hashes }) => hashes.initial !== EMPTY_MASK_HASH);
  if (!startsFromMask || users.every(({ first }) => first)) return [];
  return editors.flatMap(({ name, info }) => {
    if (!info || info.takesMask) return [];
    const gesture = info.accepts.includes('box3d') ? 'box3d' : info.accepts[0];
    return `the editor ${name} takes no mask, so its first answer replaces the initial one. Let the user open on the whole object, as in --first ${gesture}.`;
  });
}

function stepWarnings(
  { users: specs, settings: { steps } }: Plan,
  users: readonly User[],
  cases: readonly CaseRecord[],
): string[] {
  const mostLabels = largest(cases.map(({ labels }) => labels?.filter(({ inReference }) => inReference).length ?? 1));
  return specs.flatMap(({ name, base, first }, i) => {
    const { scriptedSteps = 0 } = users[i];
    if (scriptedSteps > steps)
      return `the user ${name} has inputs for ${scriptedSteps} steps, and those after step ${steps} are not played.`;
    const inRounds = base === 'cvpr2025' && (first || mostLabels > 1);
    const needed = mostLabels * (Number(Boolean(first)) + (inRounds ? CHALLENGE_CLICK_ROUNDS : 0));
    const what = inRounds ? "the challenge's rounds" : 'its opening';
    return needed > steps
      ? `the user ${name} needs up to ${needed} steps for ${what}, and has ${steps}. Raise --steps.`
      : [];
  });
}

/** The radiology app resamples scribbles to 2.5 mm, which loses most of a line that is one voxel wide. */
const brushWarnings = ({ editors }: Plan): string[] =>
  editors
    .filter(
      ({ launch, info, options }) => 'model' in launch && info?.accepts.includes('scribble') && !('brush' in options),
    )
    .map(
      ({ name }) =>
        `the editor ${name} gets scribbles one voxel wide, which MONAI Label's own models mostly lose. Try --option brush=5.`,
    );

/** What does not stop the run, but is unlikely to be meant. */
export const misfitWarnings = (plan: Plan, users: readonly User[], cases: readonly CaseRecord[]): string[] => [
  ...maskWarnings(plan, cases),
  ...brushWarnings(plan),
  ...stepWarnings(plan, users, cases),
];
