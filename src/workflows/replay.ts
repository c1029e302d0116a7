import { InputError } from '../base/input-error.js';
import { referenceLabels, type Case } from '../cases/case.js';
import type { Interaction } from '../editing/contract.js';
import { findCase, findTrial } from '../replay/find-step.js';
import { actionAt, stepsUpTo, type HostedEditor } from '../simulation/repeat.js';
import {
  givenAt,
  recordedOutcome,
  repeatedOutcome,
  shrunkHistory,
  type RecordedStep,
  type StepOutcome,
} from '../replay/replay.js';
import { requireReplayFolder, writeStepFiles } from '../replay/step-files.js';
import { placeOf } from '../gate/verdict.js';
import { recheckViolation } from '../probes/metamorphic/recheck.js';
import type { Manifest } from '../runs/manifest.js';
import { openRun } from '../runs/open.js';
import { Hosts } from '../editing/hosts.js';
import { debuggedLaunch } from '../editing/kinds.js';
import { resolveEditor } from '../editing/spec.js';
import type { Replay } from '../replay/replay-schema.js';
import type { Read } from '../schemas/options.js';
import { replayOptions, type ReplayOptions } from '../schemas/replay.js';
import { labelledInteraction } from '../runs/trial-record.js';
import { planEditors, spelledOut } from '../suites/plan-editors.js';
import { differingVoxels, type LabelMasks } from '../volume/label-masks.js';
import { voxelCount } from '../volume/mask.js';

type Settings = Read<typeof replayOptions>;

function historyOf({ step, history, shrink, debug, editor, editor_dir, options, drop_options }: Settings): number[] {
  const needEditor = { shrink, history, debug, option: options, 'drop-option': drop_options, 'editor-dir': editor_dir };
  const [flag] = Object.entries(needEditor).find(([, value]) => value) ?? [];
  if (editor === undefined && flag) {
    const remedy = 'Give --editor too: the command that is stored in a run is never executed.';
    throw new InputError({ problem: `--${flag} needs an editor to run`, remedy });
  }
  if (debug && shrink) {
    const remedy = 'Shrink first, and then give the steps that it finds as --history.';
    throw new InputError({ problem: '--debug does not go with --shrink', remedy });
  }
  const earlier = stepsUpTo(Math.max(step - 1, 0));
  const stray = history?.find((each) => !earlier.includes(each));
  if (stray === undefined) return earlier.filter((each) => history?.includes(each) ?? true);
  throw new InputError({
    problem: `step ${stray} does not come before step ${step}`,
    remedy: 'Give --history earlier steps, or none.',
  });
}

/** Lends `use` the editor, with those recorded options that it knows. */
async function withEditor<Result>(
  { editor_dir = '.', options = {}, drop_options = [], debug, step, warn = console.warn }: Settings,
  spec: string,
  { settings, editors }: Manifest,
  name: string,
  use: (editor: HostedEditor) => Promise<Result>,
): Promise<Result> {
  const recorded = Object.entries(editors.find((each) => each.name === name)?.options ?? {}).filter(
    ([key]) => !drop_options.includes(key),
  );
  // An option may choose what is started, as the model of a MONAI Label server does.
  const overrides = Object.entries(options).map(([key, values]) => [key, [values].flat()[0]]);
  const plain = resolveEditor(spelledOut(spec).spec, editor_dir, {
    options: Object.fromEntries([...recorded, ...overrides]),
  });
  const launch = debug ? debuggedLaunch(plain, step) : plain;
  const [editMs, openMs] = debug ? [Infinity, Infinity] : [settings.timeoutMs, settings.openTimeoutMs];
  const hosts = new Hosts({ editMs, openMs }, warn);
  try {
    const [planned] = await planEditors([spec], editor_dir, options, () => hosts.greet(launch));
    const known = planned.info?.options;
    const kept = Object.fromEntries(recorded.filter(([key]) => !known || Object.hasOwn(known, key)));
    return await use({ host: hosts.of(launch), options: { ...kept, ...planned.options } });
  } finally {
    await hosts.stop();
  }
}

function summaryOf(
  recorded: RecordedStep,
  outcome: StepOutcome,
  history: readonly number[] | null,
): Omit<Replay, 'folder' | 'files' | 'log'> {
  const action = actionAt(recorded.trial, recorded.step);
  const [was, now] = [recordedOutcome(recorded).answer, outcome.answer];
  const drawn = (interaction: Interaction, slice: number): Replay['action'] => {
    return { kind: interaction.kind, intent: interaction.intent, view: interaction.view, slice };
  };
  return {
    ...placeOf(recorded.trial, recorded.step),
    action: action && drawn(action.interaction, action.fileSlice),
    history,
    before: givenAt(recorded).measures,
    recorded: was && was.measures,
    after: now && now.measures,
    differingVoxels: was && now && voxelCount(differingVoxels(was.masks, now.masks)),
    failure: outcome.failure,
  };
}

/** A replay with what it holds in memory, on the case's grid. */
export interface ReplayedStep {
  readonly result: Replay;
  readonly theCase: Case;
  readonly masks: Readonly<Record<'before' | 'after' | 'recorded' | 'reference', LabelMasks | null>>;
  readonly edit: { readonly step: number; readonly interaction: Interaction; readonly undo: boolean } | null;
}

export async function replayStep(given: ReplayOptions): Promise<ReplayedStep> {
  const options = replayOptions.read(given);
  const { editor: spec, out, step, suite, warn = console.warn } = options;
  const run = openRun(options.run);
  const trial = findTrial(run, { ...options, trialEditor: options.trial_editor });
  const earlier = historyOf(options);
  requireReplayFolder(out);
  const theCase = await findCase(run, trial.case, { suite, warn, withImage: spec !== undefined });
  const recorded = { theCase, trial, step, toleranceMm: run.manifest.settings.toleranceMm };

  const { outcome, history, violation } =
    spec === undefined
      ? { outcome: recordedOutcome(recorded), history: null, violation: null }
      : await withEditor(options, spec, run.manifest, trial.editor, async (editor) => {
          const steps = options.shrink ? await shrunkHistory(editor, recorded, earlier) : earlier;
          const outcome = await repeatedOutcome(editor, recorded, steps);
          const violation = options.debug ? null : await recheckViolation(run.folder, editor, warn);
          return { outcome, history: steps, violation };
        });

  const summary = { ...summaryOf(recorded, outcome, history), ...(violation && { violation }) };
  const masks = {
    before: givenAt(recorded).masks,
    after: outcome.answer?.masks ?? null,
    recorded: recordedOutcome(recorded).answer?.masks ?? null,
    reference: referenceLabels(theCase),
  };
  const action = actionAt(trial, step);
  const edit = action && { step, interaction: labelledInteraction(action), undo: action.undo };
  const files = writeStepFiles(out, theCase, {
    // Where no editor ran, `after` is the recorded answer.
    masks: { ...masks, recorded: history && masks.recorded },
    interaction: edit && edit.interaction,
    summary,
  });
  return { result: { ...summary, log: outcome.log, folder: out, files }, theCase, masks, edit };
}

/** Repeats one step of a run, and writes its masks and its stroke on the grid of the user's own file. */
export const replay = async (options: ReplayOptions): Promise<Replay> => (await replayStep(options)).result;
