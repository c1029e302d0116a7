// From what a suite and the flags say of editors to named editors with their options.
import { groupBy } from '../base/collections.js';
import { InputError, suggest } from '../base/input-error.js';
import type { EditorOptions, OptionValue } from '../editing/contract.js';
import type { EditorInfo, EditorLaunch } from '../editing/host.js';
import { fallbackName } from '../editing/kinds.js';
import { resolveEditor } from '../editing/spec.js';
import type { EditorRecord } from '../runs/trial-record.js';
import type { EditorEntry } from './suite.js';

const MAX_SWEEP = 1000;

export interface PlannedEditor extends EditorRecord {
  readonly launch: EditorLaunch;
  /** Null where it did not start. Its trials then record why. */
  readonly info: EditorInfo | null;
}

/** Values for options, keyed `OPTION` for every editor that has it, or `EDITOR.OPTION`. Several values make a sweep. */
export type OptionOverrides = Readonly<Record<string, OptionValue | readonly OptionValue[]>>;

interface Requested extends Omit<PlannedEditor, 'options' | 'version'> {
  readonly values: Map<string, readonly OptionValue[]>;
}

export function spelledOut(entry: EditorEntry): Exclude<EditorEntry, string> {
  if (typeof entry !== 'string') return entry;
  const [, name, spec] = /^([^=:/\\]+)=(.+)$/s.exec(entry) ?? [];
  return spec ? { name, spec } : { spec: entry };
}

function launchOf({ spec, options, server }: Exclude<EditorEntry, string>, baseDir: string): EditorLaunch {
  const launch = resolveEditor(spec, baseDir, { options, server });
  if (server === undefined || 'server' in launch) return launch;
  const remedy = 'Leave "server" out, or give a spec such as nninteractive:URL or monailabel:URL.';
  throw new InputError({ problem: `the editor ${spec} does not speak to a server`, remedy });
}

/** `greet` starts an editor and asks it who it is. */
export async function planEditors(
  entries: readonly EditorEntry[],
  baseDir: string,
  overrides: OptionOverrides,
  greet: (launch: EditorLaunch) => Promise<EditorInfo | null>,
): Promise<PlannedEditor[]> {
  const greetings = new Map<string, EditorInfo | null>();
  async function greetOnce(launch: EditorLaunch): Promise<EditorInfo | null> {
    const key = JSON.stringify(launch);
    if (!greetings.has(key)) greetings.set(key, await greet(launch));
    return greetings.get(key) ?? null;
  }

  const resolved = entries.map(spelledOut).map((entry) => ({ ...entry, launch: launchOf(entry, baseDir) }));
  // Editors may share a server that one of them starts.
  for (const { launch, server } of resolved) if (server !== undefined) await greetOnce(launch);
  const infos: (EditorInfo | null)[] = [];
  for (const { launch } of resolved) infos.push(await greetOnce(launch));
  const ownNames = resolved.map(({ name, spec, launch }, i) => name ?? infos[i]?.name ?? fallbackName(launch, spec));
  const requested = resolved.map(({ name, spec, server, launch, options = {}, sweep = {} }, i): Requested => {
    // Two versions of one tool call themselves the same, so their specs tell them apart.
    const isShared = ownNames.some((other, j) => j !== i && other === ownNames[i]);
    const single = Object.entries(options).map(([key, value]) => [key, [value]] as const);
    const values = new Map<string, readonly OptionValue[]>([...single, ...Object.entries(sweep)]);
    return { name: name ?? (isShared ? spec : ownNames[i]), spec, server, launch, info: infos[i], values };
  });
  for (const [key, value] of Object.entries(overrides)) override(requested, key, [value].flat());
  const editors: PlannedEditor[] = [];
  for (const editor of requested.flatMap(swept)) {
    // An option may choose what is started, as the model of a MONAI Label server.
    const launch = launchOf(editor, baseDir);
    const info = await greetOnce(launch);
    editors.push({ ...editor, launch, info, version: info?.version ?? null });
  }
  requireDistinct(
    'editors',
    editors.map(({ name }) => name),
    'Name each, as in --editor old=SPEC --editor new=SPEC.',
  );
  return editors;
}

export function requireDistinct(what: string, names: readonly (string | number)[], remedy: string): void {
  const doubled = [...groupBy(names, (name) => name)].find(([, same]) => same.length > 1);
  if (doubled) throw new InputError({ problem: `"${doubled[0]}" stands twice among the ${what}`, remedy });
}

function override(editors: readonly Requested[], key: string, values: readonly OptionValue[]): void {
  const named = editors.find(({ name }) => key.startsWith(`${name}.`));
  if (named) return void named.values.set(key.slice(named.name.length + 1), values);
  const takers = editors.filter(({ info }) => !info?.options || Object.hasOwn(info.options, key));
  if (takers.length === 0) {
    const known = editors.flatMap(({ name, info }) =>
      Object.keys(info?.options ?? {}).map((option) => (key.includes('.') ? `${name}.${option}` : option)),
    );
    throw new InputError({ problem: `no editor of this run has an option "${key}"`, remedy: suggest(key, known) });
  }
  for (const editor of takers) editor.values.set(key, values);
}

/** A value with the type of the option's default and within its range, where the editor lists these. */
export function typed(
  { name, info }: Pick<PlannedEditor, 'name' | 'info'>,
  key: string,
  value: OptionValue,
): OptionValue {
  const defaults = info?.options;
  if (!defaults) return value;
  if (!Object.hasOwn(defaults, key)) {
    throw new InputError({
      problem: `the editor ${name} has no option "${key}"`,
      remedy: suggest(key, Object.keys(defaults)),
    });
  }
  const wanted = typeof defaults[key];
  if (wanted === 'string') return String(value);
  const range = info.ranges[key];
  const isInRange = typeof value !== 'number' || !range || (value >= range[0] && value <= range[1]);
  if (typeof value === wanted && isInRange) return value;
  const number = range ? `a number from ${range[0]} to ${range[1]}` : 'a number';
  const remedy = wanted === 'number' ? `Give ${number}, such as ${defaults[key]}.` : 'Give true or false.';
  throw new InputError({ problem: `the option ${key} of ${name} cannot be "${value}"`, remedy });
}

/** One editor for each combination of values, named after those that vary. */
function swept(editor: Requested): Omit<PlannedEditor, 'version'>[] {
  const { values, ...rest } = editor;
  if ([...values.values()].reduce((product, list) => product * list.length, 1) > MAX_SWEEP) {
    const problem = `the sweep of ${editor.name} has more than ${MAX_SWEEP} combinations`;
    throw new InputError({ problem, remedy: 'Sweep fewer values.' });
  }
  const combinations = [...values].reduce<EditorOptions[]>(
    (partial, [key, list]) =>
      partial.flatMap((options) => list.map((value) => ({ ...options, [key]: typed(editor, key, value) }))),
    [{}],
  );
  const varied = [...values].filter(([, list]) => list.length > 1).map(([key]) => key);
  return combinations.map((options) => {
    const suffix = varied.length > 0 ? `[${varied.map((key) => `${key}=${options[key]}`).join(' ')}]` : '';
    return { ...rest, name: editor.name + suffix, options };
  });
}
