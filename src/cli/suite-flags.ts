// The flags that describe a run or override its suite, for every command that takes a suite.
import { InvalidArgumentError, Option, type Command } from 'commander';
import { InputError } from '../base/input-error.js';
import type { MaskOptions } from '../cases/source.js';
import { GESTURES, type OptionValue } from '../editing/contract.js';
import type { OptionOverrides } from '../suites/plan-editors.js';
import type { SuiteOptions } from '../suites/plan.js';
import { VIEWS, type View } from '../volume/view.js';
import { addMaskOptions } from './mask-options.js';
import { numberFrom, once, positiveNumber, repeated, wholeNumberFrom } from './values.js';

export interface SuiteFlags
  extends Omit<MaskOptions, 'label'>, Pick<SuiteOptions, 'together' | 'objects' | 'start' | 'first'> {
  readonly label?: (number | string)[];
  readonly reference?: string;
  readonly image?: string[];
  readonly channel?: number | 'all';
  readonly initial?: string;
  readonly editor?: string[];
  readonly option?: OptionOverrides;
  readonly sweep?: OptionOverrides;
  readonly user?: string[];
  readonly strategy?: string[];
  readonly alpha?: number;
  readonly beta?: number;
  readonly gamma?: number;
  readonly viewReward?: number;
  readonly views?: View[];
  readonly steps?: number;
  readonly maxSeconds?: number;
  readonly seed?: number[];
  readonly stopAt?: number;
  readonly target?: number;
  readonly tolerance?: number;
  readonly timeout?: number;
  readonly openTimeout?: number;
  readonly oracle?: string;
  readonly graphicOracle?: string;
}

function optionValue(text: string): OptionValue {
  if (/^(true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  return /^[-+]?((0|[1-9]\d*)(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(text) ? Number(text) : text;
}

const assignment =
  (valuesOf: (text: string) => string[]) =>
  (text: string, earlier: OptionOverrides = {}): OptionOverrides => {
    const [, key, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
    if (!key) throw new InvalidArgumentError('Write it as OPTION=VALUE, or EDITOR.OPTION=VALUE.');
    return { ...earlier, [key]: valuesOf(value).map(optionValue) };
  };

export const optionAssignment = assignment((text) => [text]);

const listed = (text: string): string[] => text.split(',').map((item) => item.trim());

function choices<Choice extends string>(valid: readonly Choice[]): (text: string, earlier?: Choice[]) => Choice[] {
  return (text, earlier = []) => {
    const given = listed(text.toLowerCase()) as Choice[];
    if (given.some((each) => !valid.includes(each)))
      throw new InvalidArgumentError(`Choose from: ${valid.join(', ')}.`);
    return [...earlier, ...given];
  };
}

const seeds = (text: string, earlier: number[] = []): number[] => [...earlier, ...listed(text).map(wholeNumberFrom(0))];

const ofOneCase = once(String, 'List several cases in a suite.');

const channel = (text: string): number | 'all' => (text.toLowerCase() === 'all' ? 'all' : wholeNumberFrom(0)(text));

/** Names may be listed with commas. Those before a number belong to a list of inaccuracies. */
const users = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...(/[/\\]|\.[cm]?[jt]s\b/i.test(text) ? [text] : text.split(/,\s*(?=[a-z])/i)),
];

export function addCaseAndEditorFlags(command: Command): Command {
  command
    .optionsGroup('One case, in place of a suite:')
    .option('--reference <file>', 'the right mask', ofOneCase)
    .option(
      '--image <file>',
      'the scan: a file, or a folder of DICOM slices; repeats as NAME=FILE for several channels',
      repeated,
    )
    .option('--channel <n>', 'the volume of a 4D image, from 0, or all', channel)
    .option('--initial <file>', 'the mask to correct (default: an empty one)', ofOneCase)
    .optionsGroup('Masks:');
  return addMaskOptions(command, { severalLabels: true })
    .option('--together', 'correct all labels, or those that --label lists as in 1,2, in one trial')
    .option('--objects', 'make a case of each connected part of the reference')
    .addOption(
      new Option('--start <from>', "step 0: the initial mask, or the editor's own prediction").choices([
        'initial',
        'editor',
      ]),
    )
    .optionsGroup('Editors:')
    .option(
      '--editor <[name=]spec>',
      "a built-in's name, a module's path, exec:COMMAND, nninteractive:URL, monailabel:URL or cvpr2025:COMMAND; repeats (default: variational)",
      repeated,
    )
    .option('--option <[editor.]option=value>', "set an editor's option; repeats", optionAssignment)
    .option(
      '--sweep <[editor.]option=values>',
      'run an editor with each of these values, as in reach=1,2,4; repeats',
      assignment(listed),
    )
    .option('--timeout <seconds>', 'the time that one edit may take (default: 60)', positiveNumber)
    .option(
      '--open-timeout <seconds>',
      'the time to start or open a case (default: 10 × --timeout, at least 30)',
      positiveNumber,
    );
}

export function addScoreFlags(command: Command): Command {
  return command
    .option(
      '--target <jaccard>',
      'the overlap to which steps are counted (default: --stop-at, or 0.87)',
      numberFrom(0, 1),
    )
    .option('--tolerance <mm>', 'the tolerance of nsd (default: 2)', numberFrom(0))
    .option('--oracle <model>', 'a learned oracle that accepts or rejects each step')
    .option('--graphic-oracle <file>', 'a graphic oracle that accepts or rejects each step');
}

/** A command whose trials are not `scored` gets none of the flags that bear only on scores. */
export function addSuiteFlags(command: Command, { steps = 20, scored = true, user = 'volume' } = {}): Command {
  addCaseAndEditorFlags(command)
    .optionsGroup('Users:')
    .option(
      '--user <name[@mm]>',
      `a simulated user's name, module or YAML file, perhaps with inaccuracies as in unsteady@0.5,1,2; repeats (default: ${user}, or one whose gesture the editors accept)`,
      users,
    )
    .addOption(
      new Option('--strategy <name>', "volume or distance: the paper's two users").argParser(
        choices(['volume', 'distance']),
      ),
    )
    .addOption(
      new Option('--first <gesture>', 'open each trial with this gesture on the whole object').choices(GESTURES),
    )
    .option('--alpha <weight>', 'the weight of size or distance (default: 1)', numberFrom(0))
    .option('--beta <weight>', 'the weight of compactness (default: 1.5)', numberFrom(0))
    .option('--gamma <weight>', "the weight of an error's middle slice (default: 1)", numberFrom(0))
    .option('--view-reward <share>', 'the reward for staying in a view (default: 0.1)', numberFrom(0))
    .option('--views <list>', `the views to draw in (default: ${VIEWS.join(',')})`, choices(VIEWS))
    .optionsGroup('Trials:')
    .option('--steps <n>', `the most corrections in a trial (default: ${steps})`, wholeNumberFrom(1))
    .option(
      '--max-seconds <seconds>',
      "the most that a user spends on a trial, without the editor's time",
      positiveNumber,
    )
    .option('--seed <n>', 'the seed, or several as in 1,2,3 (default: 0)', seeds)
    .option('--stop-at <jaccard>', 'stop a trial at this overlap', numberFrom(0, 1));
  return (scored ? addScoreFlags(command) : command).optionsGroup('Options:');
}

function imagesOf(written: readonly string[] = []): string | Record<string, string> | undefined {
  if (written.length <= 1) return written.at(0);
  const named = new Map(
    written.map((text) => /^([^=/\\]+)=(.+)$/s.exec(text)).flatMap((found) => (found ? [[found[1], found[2]]] : [])),
  );
  if (named.size === written.length) return Object.fromEntries(named);
  const remedy =
    'List several cases in a suite. For several channels, give each a name of its own, as in --image t1=FILE.';
  throw new InputError({ problem: '--image is given twice', remedy });
}

function labelOf({ label = [], together }: Omit<SuiteFlags, 'seed'>): SuiteOptions['label'] {
  if (label.length <= 1) return label.at(0);
  if (together) return label;
  const remedy = '1+2 joins labels, "all" takes each in turn, and --together corrects several in one trial.';
  throw new InputError({ problem: '--label is given twice', remedy });
}

function casesOf({ reference, image, channel, initial }: Omit<SuiteFlags, 'seed'>): SuiteOptions['cases'] {
  if (reference !== undefined) return [{ reference, image: imagesOf(image), channel, initial }];
  if ((image ?? channel ?? initial) === undefined) return undefined;
  throw new InputError({ problem: '--image and --initial describe one case', remedy: 'Give its --reference too.' });
}

type UserKeys = 'users' | 'first' | 'views' | 'weights' | 'time' | 'max_seconds' | 'stop_at' | 'seeds';

/** The options that do not concern simulated users. */
export function caseAndEditorOptionsOf(
  suite: string | undefined,
  flags: Omit<SuiteFlags, 'seed'>,
): Omit<SuiteOptions, UserKeys> {
  const { together, objects, start, assume, threshold, resample, steps, target, tolerance, timeout, oracle } = flags;
  return {
    ...{ suite, together, objects, start, assume, threshold, resample, steps, target, tolerance, timeout, oracle },
    label: labelOf(flags),
    cases: casesOf(flags),
    seg_label: flags.segLabel,
    editors: flags.editor,
    options: { ...flags.option, ...flags.sweep },
    open_timeout: flags.openTimeout,
    graphic_oracle: flags.graphicOracle,
  };
}

export function suiteOptionsOf(suite: string | undefined, flags: SuiteFlags): SuiteOptions {
  const { first, views, alpha, beta, gamma } = flags;
  const named = [...(flags.strategy ?? []), ...(flags.user ?? [])];
  return {
    ...caseAndEditorOptionsOf(suite, flags),
    first,
    views,
    users: named.length > 0 ? named : undefined,
    weights: { alpha, beta, gamma, view_reward: flags.viewReward },
    seeds: flags.seed,
    max_seconds: flags.maxSeconds,
    stop_at: flags.stopAt,
  };
}
