// How often the gate fails a version that is equally good, better or worse. docs/evidence.md has the method.
// node dist/bench/versions/run.js DATA CACHE [--half held-out] [--sizes 8,18,36] [--editors erratic,network]
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { groupBy, range } from '../../src/base/collections.js';
import { seededRandom } from '../../src/base/random.js';
import { percent, textTable } from '../../src/base/text-table.js';
import type { TrialPair } from '../../src/gate/checks/pair.js';
import { marginsOf } from '../../src/gate/compare-runs.js';
import { judgeEditor } from '../../src/gate/judge-editor.js';
import { verdictOf, type Outcome } from '../../src/gate/verdict.js';
import { HALVES, type Half } from '../planted/suites.js';
import { FAMILIES } from './families.js';
import { pairsOfVersions, pairsOnCase, STEPS } from './simulate.js';
import { isClearlyHarmed, truthOf, TRUTHS, type Truth } from './truth.js';

/** For each editor, truth and size. */
const SUITES = 240;
const MARGINS = marginsOf();

/** Two versions of an editor, on the cases from which suites are drawn. */
interface Contest {
  readonly editor: string;
  readonly truth: Truth;
  readonly pairs: readonly TrialPair[];
}

async function contestsOf(editor: string, data: string, cache: string, half: Half): Promise<Contest[]> {
  const family = await FAMILIES[editor](data);
  const byCase: { readonly half: Half; readonly pairs: TrialPair[] }[] = [];
  for (const part of HALVES) {
    for (const source of family.pool[part]) {
      byCase.push({ half: part, pairs: await pairsOnCase(family, source, join(cache, editor)) });
    }
  }
  await family.stop?.();
  return pairsOfVersions(family).map((names, index) => {
    const truth = truthOf(
      names,
      family,
      byCase.map(({ pairs }) => pairs[index]),
      MARGINS,
    );
    const pairs = byCase.filter((each) => each.half === half).map((each) => each.pairs[index]);
    return { editor, truth, pairs: truth === 'better' ? pairs.filter((pair) => !isClearlyHarmed(pair)) : pairs };
  });
}

/** The verdicts on suites of one size, drawn in turn for each of the contests that has so many cases. */
function verdictsOn(contests: readonly Contest[], size: number): Outcome[] {
  const [random, fit] = [seededRandom('version-suites', size), contests.filter(({ pairs }) => pairs.length >= size)];
  return range(fit.length > 0 ? SUITES : 0).map((index) => {
    const suite = random.shuffled(fit[index % fit.length].pairs).slice(0, size);
    return verdictOf(judgeEditor(suite, { margins: MARGINS, steps: STEPS }).observations, { checks: [], cases: [] })
      .verdict;
  });
}

const sharesIn = (verdicts: readonly Outcome[]): string[] =>
  ['fail', 'unsure'].map((kind) =>
    verdicts.length > 0 ? percent(verdicts.filter((each) => each === kind).length / verdicts.length) : '–',
  );

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    half: { type: 'string', default: 'held-out' },
    sizes: { type: 'string', default: '8,18,36' },
    editors: { type: 'string', default: Object.keys(FAMILIES).join() },
  },
});
const [half, editors] = [HALVES.find((each) => each === values.half), values.editors.split(',')];
if (positionals.length !== 2 || !half || !editors.every((name) => Object.hasOwn(FAMILIES, name))) {
  console.error(
    `Usage: run.js DATA CACHE [--half ${HALVES.join('|')}] [--sizes N,N] [--editors ${Object.keys(FAMILIES)}]`,
  );
  process.exit(2);
}
const [data, cache] = positionals.map((path) => resolve(path));
const sizes = values.sizes.split(',').map(Number);
const contests: Contest[] = [];
for (const editor of editors) contests.push(...(await contestsOf(editor, data, cache, half)));

const rows = TRUTHS.flatMap((truth) => {
  const all = contests.filter((each) => each.truth === truth);
  const cells = [...groupBy(all, ({ editor }) => editor)].map(([editor, own]) => {
    return { editor, count: own.length, verdicts: sizes.map((size) => verdictsOn(own, size)) };
  });
  const pooled = sizes.map((_, at) => cells.flatMap(({ verdicts }) => verdicts[at]));
  return [...cells, { editor: 'all', count: all.length, verdicts: pooled }].map(({ editor, count, verdicts }) => [
    ...[truth, editor, String(count)],
    ...verdicts.flatMap(sharesIn),
  ]);
});
const header = ['new version', 'editor', 'pairs', ...sizes.flatMap((size) => [`${size} cases: fail`, 'no verdict'])];
console.log(`${half} cases, ${SUITES} suites for each editor and size\n\n${textTable(header, rows, 2)}`);
