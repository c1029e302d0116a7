import { groupBy } from '../base/collections.js';
import { quiet, type Warn } from '../base/input-error.js';
import { gatherProblems } from './check.js';
import { casesOfTable } from './finders/case-table.js';
import { casesOfDataset, labelsOfDataset } from './finders/dataset.js';
import { nameAfter, resolvePath } from './finders/pairing.js';
import { casesOfPattern, isPattern } from './finders/pattern.js';
import { folded, isAll, labelsOf, numbersIn, type Label } from './labels.js';
import { readPairFiles } from './mask-pair.js';
import { Problems } from './problems.js';
import type { CaseEntry, Cases } from './schema.js';
import { given, type CaseSource, type FileSource, type MaskOptions } from './source.js';

interface Search {
  readonly baseDir: string;
  readonly flags: MaskOptions;
  readonly problems: Problems;
  readonly warn: Warn;
}

async function filesOfEntry(entry: CaseEntry, { baseDir, problems, warn }: Search): Promise<FileSource[]> {
  const { name, reference = '', table, dataset } = entry;
  const path = (typed?: string): string | undefined => typed && resolvePath(baseDir, typed);
  let found: FileSource[];
  if (table !== undefined) found = await casesOfTable(resolvePath(baseDir, table), problems, warn);
  else if (dataset !== undefined) found = casesOfDataset({ ...entry, dataset }, baseDir, problems);
  else if (isPattern(baseDir, reference)) found = casesOfPattern({ ...entry, reference }, baseDir, problems);
  else {
    const file = resolvePath(baseDir, reference);
    return [{ name: name ?? nameAfter(file), reference: file, image: path(entry.image), initial: path(entry.initial) }];
  }
  return name === undefined ? found : found.map((source) => ({ ...source, name: `${name}/${source.name}` }));
}

/** The case itself or, for the label `all`, one for each label of its reference. `known` are a data set's labels. */
async function byLabel(source: FileSource, known: ReadonlyMap<string, Label>): Promise<FileSource[]> {
  const { label, segLabel, reference, initial } = source;
  const meant = (given?: Label): Label | undefined =>
    [...known].find(([name]) => typeof given === 'string' && folded(name) === folded(given))?.[1] ?? given;
  // nnU-Net marks what nobody has annotated with the label "ignore".
  const ignored = known.get('ignore');
  if (label === undefined && ignored !== undefined) {
    const numbers = new Set([...known.values()].flatMap(numbersIn));
    const others = [...numbers].filter((number) => number !== 0 && number !== ignored);
    return [{ ...source, label: others.join('+'), segLabel: meant(segLabel) }];
  }
  if (!isAll(label)) return [{ ...source, label: meant(label), segLabel: meant(segLabel) }];
  const files = await readPairFiles(source.image ? undefined : initial, reference, { ...source, warn: quiet });
  const labels = labelsOf(files.reference).filter((one) => one !== ignored);
  if (labels.length === 0) return [{ ...source, label: undefined }];
  const nameOf = (one: Label): Label => [...known].find(([, number]) => number === one)?.[0] ?? one;
  return labels.map((one) => ({ ...source, name: `${source.name}:${nameOf(one)}`, label: one }));
}

async function casesOfEntry(entry: CaseEntry, search: Search): Promise<CaseSource[]> {
  const { name, generate, flaws, label, seg_label: segLabel, threshold, resample, assume, channel, dataset } = entry;
  if (generate) return [{ name: name ?? `${generate.shape ?? 'lesion'}-${generate.seed ?? 0}`, generate, flaws }];
  const known = dataset === undefined ? new Map<string, Label>() : labelsOfDataset(dataset, search.baseDir);
  const cases: CaseSource[] = [];
  for (const found of await filesOfEntry(entry, search)) {
    const own = { label, segLabel, threshold, resample, assume, channel, flaws: found.initial ? undefined : flaws };
    const source = { ...own, ...found, ...given(search.flags) };
    cases.push(...((await search.problems.attempt(() => byLabel(source, known))) ?? []));
  }
  return cases;
}

/**
 * The cases that a suite's `cases` stands for, with paths relative to `baseDir`; `flags` override its options. If some
 * cannot be found, the others are checked too, so that one error tells of every problem.
 */
export async function findCases(
  cases: Cases,
  baseDir: string,
  flags: MaskOptions = {},
  warn = quiet,
): Promise<CaseSource[]> {
  const problems = new Problems();
  const sources: CaseSource[] = [];
  for (const entry of [cases].flat()) {
    const found = await problems.attempt(() => casesOfEntry(entry, { baseDir, flags, problems, warn }));
    for (const source of found ?? []) sources.push(given(source));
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
