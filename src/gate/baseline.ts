// A baseline is a run folder cut down to run.json and the trials, without what belongs to one machine.
import { cpSync, existsSync, readdirSync, readFileSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join, parse, resolve, sep } from 'node:path';
import { z } from 'zod';
import { range } from '../base/collections.js';
import { makeFolder, onFile, writeWhole } from '../base/files.js';
import { InputError } from '../base/input-error.js';
import { encodeTrial } from '../runs/encoding.js';
import { manifestFile, masksFile, stepsFile, trialFile } from '../runs/layout.js';
import { trialCount, withPaths, type CaseRecord, type Manifest } from '../runs/manifest.js';
import { openRun, requireKnownFormat, type Run } from '../runs/open.js';
import type { Action, EditorRecord, TrialRecord } from '../runs/trial-record.js';
import { writeManifest } from '../runs/write.js';
import { noiseShape, type Noises } from './noise.js';

const noisesShape = z.array(noiseShape.extend({ editor: z.string() })).default([]);

const MAKE_ONE = 'Run the same command with --update to make one, and commit the folder.';

/** Where the new baseline is written, and where the old one waits while the two change places. */
const sibling = (folder: string, role: 'new' | 'old'): string =>
  join(dirname(resolve(folder)), `.${basename(resolve(folder))}.${role}`);

/** Puts the old baseline back where an update was killed between its two renamings. */
function recover(folder: string): void {
  const old = sibling(folder, 'old');
  if (!existsSync(folder) && existsSync(old)) onFile(folder, () => renameSync(old, folder));
}

const entriesOf = (folder: string): string[] => (existsSync(folder) ? onFile(folder, () => readdirSync(folder)) : []);

const isOwn = (folder: string, entry: string): boolean =>
  [manifestFile(folder), dirname(trialFile(folder, 0))].includes(join(folder, entry));

export function noisesOf({ folder, manifest }: Run): Noises {
  const { data } = noisesShape.safeParse((manifest as { noise?: unknown }).noise);
  if (data) return new Map(data.map(({ editor, ...noise }) => [editor, noise]));
  const remedy = 'Restore it, or make it again.';
  throw new InputError({ file: manifestFile(folder), problem: 'the file is damaged (noise is wrong)', remedy });
}

/** Opens a baseline or a whole run folder. Every trial is read, so that damage shows before any editor runs. */
export function openBaseline(folder: string): Run {
  recover(folder);
  if (!entriesOf(folder).some((entry) => isOwn(folder, entry))) {
    throw new InputError({ file: folder, problem: 'there is no baseline here', remedy: MAKE_ONE });
  }
  const baseline = openRun(folder);
  noisesOf(baseline);
  for (const index of range(trialCount(baseline.manifest))) {
    const file = trialFile(folder, index);
    const remedy = 'Restore it, or renew the baseline with --update.';
    if (!existsSync(file)) throw new InputError({ file, problem: 'this trial of the baseline is missing', remedy });
    baseline.trialAt(index);
  }
  return baseline;
}

/** Whether all that an update would replace is segsim's own. The manifest is read as text, since it may be damaged. */
function holdsBaseline(folder: string): boolean {
  const trials = entriesOf(dirname(trialFile(folder, 0))).filter((entry) => !entry.startsWith('.'));
  const file = manifestFile(folder);
  const manifest = existsSync(file) ? onFile(file, () => readFileSync(file, 'latin1')) : '';
  const format = /"format":\s*(\d+),\s*"versions"/.exec(manifest)?.[1];
  if (format !== undefined) requireKnownFormat(Number(format), file);
  return trials.every((entry) => /^\d+\.json\.gz/.test(entry)) && (trials.length > 0 || format !== undefined);
}

/** Refuses a folder that holds something other than a baseline, whole or damaged. */
export function requireReplaceable(folder: string): void {
  recover(folder);
  const entries = entriesOf(folder).filter((entry) => !entry.startsWith('.'));
  const isRun = existsSync(stepsFile(folder)) || existsSync(masksFile(folder, 0));
  if (entries.length === 0 || (holdsBaseline(folder) && !isRun)) return;
  const problem = isRun
    ? 'the folder holds a run, which is never overwritten'
    : 'the folder is not empty, and is no baseline';
  throw new InputError({ file: folder, problem, remedy: 'Give --baseline a folder of its own.' });
}

/** A text with each absolute path cut to its last part. */
const withoutPaths = (text: string): string =>
  text.replace(/(?<=^|[\s'"=:(])(?:[a-z]:)?[/\\](?:[^\s'"]*[/\\])?(?=[^\s'"])/gi, '');

/** An option that holds an absolute path is left out, since a replay would give the editor what is left of it. */
function portableEditor(editor: EditorRecord): EditorRecord {
  const options = Object.entries(editor.options).filter(([, value]) => withoutPaths(`${value}`) === `${value}`);
  const version = editor.version && withoutPaths(editor.version);
  return { ...editor, spec: withoutPaths(editor.spec), version, options: Object.fromEntries(options) };
}

/** A path that shares only the root with the baseline would be an absolute one in disguise, and keeps just its name. */
function portableCase(record: CaseRecord, folder: string): CaseRecord {
  const topOf = (path: string): string => path.slice(0, `${path}${sep}`.indexOf(sep, parse(path).root.length));
  const home = resolve(folder);
  const portable = (path: string): string => (topOf(path) === topOf(home) ? path : join(home, basename(path)));
  return { ...record, source: withPaths(record.source, portable) };
}

function portableManifest(manifest: Manifest, folder: string, noises: Noises): Manifest & { noise: unknown } {
  return {
    ...manifest,
    cases: manifest.cases.map((record) => portableCase(record, folder)),
    editors: manifest.editors.map(portableEditor),
    noise: [...noises].map(([editor, noise]) => ({ editor, ...noise })),
  };
}

/** Without the editor's output, the user's reasons and the simulator's times, none of which the gate reads. */
function leanTrial({ steps, failure, ...trial }: TrialRecord): TrialRecord {
  const lean = (action: Action | null): Action | null => action && { ...action, reasons: { errors: [], slices: [] } };
  return {
    ...trial,
    steps: steps.map((step) => {
      return {
        ...step,
        action: lean(step.action),
        log: '',
        editorMs: Number(step.editorMs.toPrecision(3)),
        simulatorMs: 0,
      };
    }),
    failure: failure && { message: withoutPaths(failure.message), action: lean(failure.action), log: '' },
  };
}

/** Makes a run the baseline. The old one stays whole until the new one is, and other files in the folder are kept. */
export function writeBaseline(folder: string, run: Run, noises: Noises): void {
  const target = existsSync(folder) ? realpathSync(folder) : resolve(folder);
  const [fresh, old] = [sibling(target, 'new'), sibling(target, 'old')];
  onFile(folder, () => {
    for (const leftover of [fresh, old]) rmSync(leftover, { recursive: true, force: true });
    makeFolder(target);
    for (const index of run.finished()) writeWhole(trialFile(fresh, index), encodeTrial(leanTrial(run.trialAt(index))));
    writeManifest(fresh, portableManifest(run.manifest, fresh, noises));
    for (const entry of entriesOf(target).filter((each) => !isOwn(target, each))) {
      cpSync(join(target, entry), join(fresh, entry), { recursive: true, verbatimSymlinks: true });
    }
    renameSync(target, old);
    renameSync(fresh, target);
    rmSync(old, { recursive: true });
  });
}
