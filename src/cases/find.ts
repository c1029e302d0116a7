import { groupBy } from '../base/collections.js';
import { quiet, type Warn } from '../base/input-error.js';
import { channelsInFile, imageFields } from './channels.js';
import { gatherProblems } from './check.js';
import { casesOfTable } from './finders/case-table.js';
import { casesOfDataset, channelsOfDataset, labelsOfDataset } from './finders/dataset.js';
import { nameAfter, resolvePath } from './finders/pairing.js';
import { casesOfPattern, isPattern } from './finders/pattern.js';
import { isAll, type Label } from './labels.js';
import { hasSeveralLabels } from './phantom.js';
import { Problems } from './problems.js';
import { RecentFiles } from './recent-files.js';
import type { CaseEntry, Cases } from './schema.js';
import { given, type CaseSource, type FileSource, type MaskOptions, type Tags } from './source.js';
import { byLabel, byObject, lacksItsLabel, withLabelsTogether, type KnownLabels } from './variants.js';

/** What overrides the keys of every entry. */
export type CaseOverrides = Omit<MaskOptions, 'label'> & Pick<CaseEntry, 'label' | 'together' | 'objects' | 'start'>;

interface Search {
  readonly baseDir: string;
  readonly flags: CaseOverrides;
  readonly problems: Problems;
  readonly warn: Warn;
  readonly recent: RecentFiles;
  /** The cases that were left out, since their reference lacks their label. */
  readonly lacking: CaseSource[];
}

function oneCase({ name, reference = '', image, initial }: CaseEntry, baseDir: string): FileSource {
  const path = (typed: string): string => resolvePath(baseDir, typed);
  const images =
    typeof image === 'object'
      ? imageFields(Object.entries(image).map(([channel, file]) => ({ name: channel, image: path(file) })))
      : { image: image && path(image) };
  const file = path(reference);
  return { name: name ?? nameAfter(file), reference: file, ...images, initial: initial && path(initial) };
}

async function filesOfEntry(entry: CaseEntry, { baseDir, problems, warn }: Search): Promise<FileSource[]> {
  const { name, reference = '', table, dataset } = entry;
  let found: FileSource[];
  if (table !== undefined) found = await casesOfTable(resolvePath(baseDir, table), problems, warn, entry);
  else if (dataset !== undefined) found = casesOfDataset({ ...entry, dataset }, baseDir, problems);
  else if (isPattern(baseDir, reference)) found = casesOfPattern({ ...entry, reference }, baseDir, problems);
  else return [oneCase(entry, baseDir)];
  return name === undefined ? found : found.map((source) => ({ ...source, name: `${name}/${source.name}` }));
}

/** With `channel: all`, a 4D image gives a channel for each of its volumes. */
async function withChannels(source: FileSource, { channel, dataset }: CaseEntry, baseDir: string): Promise<FileSource> {
  if (channel !== 'all') return { channel, ...source };
  if (source.channels || source.image === undefined) return source;
  const names = dataset === undefined ? [] : channelsOfDataset(dataset, baseDir);
  return { ...source, ...imageFields(await channelsInFile(source.image, names)) };
}

function tagsOf({ tags }: CaseEntry, own: Tags = {}): Tags | undefined {
  const shared = Object.entries(Array.isArray(tags) ? {} : (tags ?? {})).map(([tag, value]) => [tag, `${value}`]);
  const all = { ...Object.fromEntries(shared), ...own };
  return Object.keys(all).length > 0 ? all : undefined;
}

/** The cases that one set of files, or one generated scan, stands for. */
async function variantsOf(
  found: CaseSource,
  entry: CaseEntry,
  { baseDir, flags, recent, lacking }: Search,
  known: KnownLabels,
): Promise<CaseSource[]> {
  const { together = entry.together, objects = entry.objects, start = entry.start } = flags;
  const hasLabels = !('generate' in found) || hasSeveralLabels(found.generate);
  const label = hasLabels ? (flags.label ?? found.label ?? entry.label) : undefined;
  const source = { ...found, tags: tagsOf(entry, found.tags), object: entry.object };
  // The editor's own prediction takes the place of any other initial mask.
  const opened = start === 'editor' ? { ...source, start, initial: undefined, flaws: undefined } : source;
  const cases = together ? [withLabelsTogether(opened, label, known)] : await byLabel(opened, label, known, recent);
  const parts: CaseSource[] = [];
  // Not every scan of a folder has every structure. A case that is listed by itself must have its label.
  const isOfFolder = entry.dataset !== undefined || isPattern(baseDir, entry.reference ?? '');
  for (const each of cases) {
    if (isOfFolder && !isAll([label].flat()[0]) && (await lacksItsLabel(each, recent))) lacking.push(each);
    else parts.push(...(objects && !entry.object ? await byObject(each, recent) : [each]));
  }
  return parts;
}

async function casesOfEntry(entry: CaseEntry, search: Search): Promise<CaseSource[]> {
  const { name, generate, flaws, seg_label: segLabel, threshold, resample, assume, dataset } = entry;
  const { baseDir, flags, problems } = search;
  const known = dataset === undefined ? new Map<string, Label>() : labelsOfDataset(dataset, baseDir);
  if (generate) {
    const source = { name: name ?? `${generate.shape ?? 'lesion'}-${generate.seed ?? 0}`, generate, flaws };
    return variantsOf(source, entry, search, known);
  }
  const ofReading = {
    segLabel: flags.segLabel,
    threshold: flags.threshold,
    resample: flags.resample,
  };
  const cases: CaseSource[] = [];
  for (const found of await filesOfEntry(entry, search)) {
    const own = {
      segLabel,
      threshold,
      resample,
      assume: flags.assume ? { ...assume, ...flags.assume } : assume,
      flaws: found.initial ? undefined : flaws,
    };
    const variants = await problems.attempt(async () => {
      const source = await withChannels({ ...own, ...found, ...given(ofReading) }, entry, baseDir);
      return variantsOf(source, entry, search, known);
    });
    cases.push(...(variants ?? []));
  }
  return cases;
}

const leftOutText = (lacking: readonly CaseSource[]): string =>
  [...groupBy(lacking, ({ label }) => label)]
    .map(
      ([label, own]) =>
        `These cases are left out, since their reference has no label ${label}: ${own.map(({ name }) => name).join(', ')}.`,
    )
    .join('\n');

/**
 * The cases that a suite's `cases` stands for, with paths relative to `baseDir`; `flags` override its options. If some
 * cannot be found, the others are checked too, so that one error tells of every problem.
 */
export async function findCases(
  cases: Cases,
  baseDir: string,
  flags: CaseOverrides = {},
  warn = quiet,
): Promise<CaseSource[]> {
  const [problems, recent] = [new Problems(), new RecentFiles()];
  const sources: CaseSource[] = [];
  for (const entry of [cases].flat()) {
    const lacking: CaseSource[] = [];
    const found = await problems.attempt(() =>
      casesOfEntry(entry, { baseDir, flags, problems, warn, recent, lacking }),
    );
    // Where no case has the label, it is a slip, and reading them refuses it with the labels that they have.
    if (found?.length && lacking.length > 0) warn(leftOutText(lacking));
    for (const source of found?.length ? found : lacking) sources.push(given(source));
  }
  for (const [name, same] of groupBy(sources, (source) => source.name.normalize())) {
    const origins = same.map((source) => ('generate' in source ? 'a generated case' : source.reference)).slice(0, 3);
    const problem = `${same.length} cases have the name "${name}" (${origins.join(', ')})`;
    if (same.length > 1) problems.add({ problem, remedy: 'Give each a name of its own.' });
  }
  if (sources.length + problems.count === 0)
    problems.add({ problem: 'no case has all its files', remedy: 'Check the paths.' });
  if (problems.count > 0) await gatherProblems(sources, problems, quiet);
  problems.throwAny();
  return sources;
}
