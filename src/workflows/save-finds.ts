// Copies the finds of a hunt into a suite, as cases with fixed inputs.
import { existsSync } from 'node:fs';
import { dirname, join, parse, resolve } from 'node:path';
import { Document, isAlias, isMap, isSeq, parseDocument, YAMLSeq, type YAMLMap } from 'yaml';
import { readText, writeWhole } from '../base/files.js';
import { InputError } from '../base/input-error.js';
import { largest } from '../base/summary-statistics.js';
import { given, type CaseSource } from '../cases/source.js';
import { BUILT_IN_EDITORS } from '../editing/spec.js';
import { spelling } from '../formats/spelling.js';
import { readYaml } from '../formats/yaml.js';
import { FINDS, huntFile, runFolder, scriptName, scriptsFolder } from '../probes/hunt/finds.js';
import { readHunt, type Find, type HarmMargins } from '../probes/hunt/stored.js';
import { suiteEntryOf } from '../probes/hunt/suite-entry.js';
import { openRun } from '../runs/open.js';
import type { EditorRecord } from '../runs/trial-record.js';
import { saveFindsOptions, type SavedFinds, type SaveFindsOptions } from '../schemas/hunt.js';
import { suiteSchema, type Suite } from '../suites/suite.js';

const LIMIT_MB = 64;
const DEFAULT_STEPS = 20;
/** The keys of a suite that reach its generated cases too. */
const FOR_GENERATED = ['together', 'objects', 'start'];

function chosenFinds(finds: readonly Find[], { hunt, finds: numbers = [] }: SaveFindsOptions): Find[] {
  const unknown = numbers.find((number) => !finds.some((find) => find.number === number));
  const chosen = finds.filter(({ number, repeats }) => (numbers.length > 0 ? numbers.includes(number) : repeats));
  if (unknown === undefined && chosen.length > 0) return chosen;
  const problem = unknown === undefined ? 'the hunt has no find that repeated' : `the hunt has no find ${unknown}`;
  const remedy = finds.length > 0 ? `Name finds from 1 to ${finds.length}.` : 'There is nothing to save.';
  throw new InputError({ file: hunt, problem, remedy });
}

/** Refuses a suite whose settings would turn a find into something else. */
function requireFit(file: string, suite: Suite, entries: readonly object[], finds: readonly FindToSave[]): void {
  const refuse = (problem: string, remedy: string): never => {
    throw new InputError({ file, problem, remedy: `${remedy}, or save into another suite.` });
  };
  for (const key of ['label', 'seg_label', 'threshold', 'assume', 'together', 'objects', 'start'] as const) {
    const isSafe = (entry: object): boolean => key in entry || ('generate' in entry && !FOR_GENERATED.includes(key));
    const isDefault =
      suite[key] === undefined || suite[key] === false || (key === 'start' && suite.start === 'initial');
    if (isDefault || entries.every(isSafe)) continue;
    refuse(`its "${key}" would apply to the finds, which were made without it`, 'Move it into the cases');
  }
  const late = finds.find(({ step }) => step > (suite.steps ?? DEFAULT_STEPS));
  if (late) refuse(`its trials end before step ${late.step}, where find ${late.number} is`, 'Raise "steps"');
  if (suite.stop_at !== undefined) refuse('its "stop_at" could end a trial before the find', 'Move it into the users');
}

/** A key as the file spells it. */
const writtenKey = ({ contents }: Document, key: keyof Suite): unknown =>
  (contents as YAMLMap).items.find((pair) => spelling(String(pair.key)) === spelling(key))?.key ?? key;

/** Adds items under a key, which may be missing, or hold one item in place of a list. */
function append(document: Document, key: keyof Suite, items: readonly unknown[]): void {
  if (items.length === 0) return;
  const written = writtenKey(document, key);
  const held = document.get(written, true);
  const list = isSeq(held) ? held : new YAMLSeq();
  if (list !== held && (isMap(held) || document.get(written))) list.add(held);
  list.flow = false;
  for (const item of items) list.add(document.createNode(item));
  document.set(written, list);
}

/** A list that comes through an alias or a merge key is not in the place where it would be extended. */
function requireWrittenOut(file: string, document: Document, suite: Suite): void {
  const isBorrowed = (key: keyof Suite): boolean => {
    const held = document.get(writtenKey(document, key), true);
    return suite[key] !== undefined && (held === undefined || isAlias(held));
  };
  const key = (['cases', 'users', 'require'] as const).find(isBorrowed);
  if (!key) return;
  const remedy = 'Write it out, or save into another suite.';
  throw new InputError({ file, problem: `its "${key}" comes from an alias`, remedy });
}

/** Only a built-in is copied from a run into a suite: a command stored in a run is never executed. */
function newSuite(editors: readonly EditorRecord[], finds: readonly FindToSave[]): Suite {
  const used = editors.filter(({ name }) => finds.some(({ editor }) => editor === name));
  const seeds = [...new Set(finds.map(({ seed }) => seed))];
  return given({
    editors: used.every(({ spec }) => BUILT_IN_EDITORS.includes(spec))
      ? used.map(({ name, spec, options }) =>
          name === spec && Object.keys(options).length === 0 ? spec : { name, spec, options },
        )
      : undefined,
    seeds: String(seeds) === '0' ? undefined : seeds,
    steps: largest([DEFAULT_STEPS, ...finds.map(({ step }) => step)]),
  });
}

export interface FindToSave extends Pick<Find, 'number' | 'id' | 'saved_as' | 'editor' | 'seed' | 'step'> {
  /** The case, under the name `saved_as`. */
  readonly source: CaseSource;
  /** The text of its script. */
  readonly script: string;
}

/** Adds cases with fixed inputs to a suite, and requires that none of their steps loses more than `margins`. */
export function addFindsToSuite(
  file: string,
  finds: readonly FindToSave[],
  editors: readonly EditorRecord[],
  margins: HarmMargins,
): SavedFinds {
  const isNew = !existsSync(file);
  const suite = isNew ? newSuite(editors, finds) : readYaml(file, suiteSchema, 'Mend the suite first.');
  const document = isNew ? new Document(suite) : parseDocument(readText(file, LIMIT_MB));

  const folder = dirname(resolve(file));
  const present = [suite.cases ?? []].flat().map(({ name }) => name);
  const sources = new Map(
    finds.filter((find) => !present.includes(find.saved_as)).map((find) => [find.saved_as, find.source]),
  );
  const entries = [...sources.values()].map((source) => suiteEntryOf(source, folder));
  requireFit(file, suite, entries, finds);
  requireWrittenOut(file, document, suite);
  append(document, 'cases', entries);

  const [script] = (suite.users ?? []).flatMap((user) => (typeof user === 'string' ? [] : (user.script ?? [])));
  const scripts = script ?? `${parse(file).name}-${FINDS}`;
  if (script === undefined) {
    const implied = suite.cases && !suite.users ? ['volume'] : [];
    append(document, 'users', [...implied, { name: FINDS, script: scripts }]);
    append(
      document,
      'require',
      Object.entries(margins).map(([measure, max_setback]) => ({ user: FINDS, measure, max_setback })),
    );
  }
  for (const find of finds) writeWhole(resolve(folder, scripts, scriptName(find.id)), find.script);
  writeWhole(file, document.toString({ lineWidth: 0, flowCollectionPadding: false }));
  return { added: [...sources.keys()], scripts: resolve(folder, scripts), hasEditors: suite.editors !== undefined };
}

/** Adds the finds of a hunt to a suite, as cases with fixed inputs. */
export function saveFinds(asked: SaveFindsOptions): SavedFinds {
  const options = saveFindsOptions.read(asked);
  const stored = readHunt(huntFile(options.hunt));
  const chosen = chosenFinds(stored.finds, options);
  const run = openRun(runFolder(options.hunt));
  const finds = chosen.map((find) => ({
    ...find,
    source: run.caseNamed(find.saved_as).source,
    script: readText(join(scriptsFolder(options.hunt), scriptName(find.id)), LIMIT_MB),
  }));
  return addFindsToSuite(options.suite, finds, run.manifest.editors, stored.settings.margins);
}
