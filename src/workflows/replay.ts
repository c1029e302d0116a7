import { InputError, type Warn } from '../base/input-error.js';
import { referenceLabels } from '../cases/case.js';
import type { Interaction } from '../editing/contract.js';
import { findCase, findTrial, type StepChoice } from '../replay/find-step.js';
import { actionAt, stepsUpTo, type HostedEditor } from '../simulation/repeat.js';
import {
  givenAt,
  recordedOutcome,
  repeatedOutcome,
  shrunkHistory,
  type RecordedStep,
  type Replay,
  type StepOutcome,
} from '../replay/replay.js';
import { requireReplayFolder, writeStepFiles } from '../replay/step-files.js';
import { placeOf } from '../gate/verdict.js';
import type { Manifest } from '../runs/manifest.js';
import { openRun } from '../runs/open.js';
import { Hosts } from '../editing/hosts.js';
import { labelledInteraction } from '../runs/trial-record.js';
import { planEditors, type OptionOverrides } from '../suites/plan-editors.js';
import { differingVoxels } from '../volume/label-masks.js';
import { voxelCount } from '../volume/mask.js';

export interface ReplayOptions extends StepChoice {
  /** A run folder or a baseline. */
  readonly run: string;
  /** A new or empty folder, or that of an earlier replay. */
  readonly out: string;
  /** The editor that answers the step. Without one the recorded answer is given: no recorded command is ever run. */
  readonly editor?: string;
  /** The folder from which the editor's path or command starts; by default the working folder. */
  readonly editorDir?: string;
  /** They override the recorded options. */
  readonly options?: OptionOverrides;
  /** Recorded options that the editor is not given. */
  readonly dropOptions?: readonly string[];
  /** The earlier steps that the editor is given first; by default all. */
  readonly history?: readonly number[];
  /** Find the fewest earlier steps that lead to the same fault. */
  readonly shrink?: boolean;
  /** Says where the inputs are, if they have moved. */
  readonly suite?: string;
  readonly warn?: Warn;
}

function historyOf({ step, history, shrink, editor, editorDir, options, dropOptions }: ReplayOptions): number[] {
  const [flag] =
    Object.entries({ shrink, history, option: options, 'drop-option': dropOptions, 'editor-dir': editorDir }).find(
      ([, value]) => value,
    ) ?? [];
  if (editor === undefined && flag) {
    const remedy = 'Give --editor too: the command that is stored in a run is never executed.';
    throw new InputError({ problem: `--${flag} needs an editor to run`, remedy });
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
  { editorDir = '.', options = {}, dropOptions = [] }: ReplayOptions,
  spec: string,
  { settings, editors }: Manifest,
  name: string,
  use: (editor: HostedEditor) => Promise<Result>,
): Promise<Result> {
  const hosts = new Hosts({ editMs: settings.timeoutMs, openMs: settings.openTimeoutMs });
  try {
    const [planned] = await planEditors([spec], editorDir, options, (launch) => hosts.greet(launch));
    const known = planned.info?.options;
    const recorded = Object.entries(editors.find((each) => each.name === name)?.options ?? {});
    const kept = Object.fromEntries(
      recorded.filter(([key]) => !dropOptions.includes(key) && (!known || Object.hasOwn(known, key))),
    );
    return await use({ host: hosts.of(planned.launch), options: { ...kept, ...planned.options } });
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

/** Repeats one step of a run, and writes its masks and its stroke on the grid of the user's own file. */
export async function replay(options: ReplayOptions): Promise<Replay> {
  const { editor: spec, out, step, suite, warn = console.warn } = options;
  const run = openRun(options.run);
  const trial = findTrial(run, options);
  const earlier = historyOf(options);
  requireReplayFolder(out);
  const theCase = await findCase(run, trial.case, { suite, warn, withImage: spec !== undefined });
  const recorded = { theCase, trial, step, toleranceMm: run.manifest.settings.toleranceMm };

  const { outcome, history } =
    spec === undefined
      ? { outcome: recordedOutcome(recorded), history: null }
      : await withEditor(options, spec, run.manifest, trial.editor, async (editor) => {
          const steps = options.shrink ? await shrunkHistory(editor, recorded, earlier) : earlier;
          return { outcome: await repeatedOutcome(editor, recorded, steps), history: steps };
        });

  const summary = summaryOf(recorded, outcome, history);
  const masks = {
    before: givenAt(recorded).masks,
    after: outcome.answer?.masks ?? null,
    recorded: (history && recordedOutcome(recorded).answer?.masks) ?? null,
    reference: referenceLabels(theCase),
  };
  const action = actionAt(trial, step);
  const files = writeStepFiles(out, theCase, {
    masks,
    interaction: action && labelledInteraction(action),
    summary,
  });
  return { ...summary, log: outcome.log, folder: out, files };
}
