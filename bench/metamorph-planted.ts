// What each family of relations catches of the gate's planted faults, with no baseline.
//   node dist/bench/metamorph-planted.js SUITE.yaml CACHE_FOLDER
// The faults wrap `variational`, and the source is the first step of the `volume` user on each case.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import variational from '../editors/variational.js';
import { writeWhole } from '../src/base/files.js';
import { textTable } from '../src/base/text-table.js';
import type { Case } from '../src/cases/case.js';
import { loadCase } from '../src/cases/load.js';
import type { Editor, EditResult } from '../src/editing/contract.js';
import { inProcessHost } from '../src/editing/in-process-host.js';
import { DEFAULTS } from '../src/probes/metamorphic/defaults.js';
import { editorSubjects, type EditorSubject } from '../src/probes/metamorphic/editor-subject.js';
import type { FollowUp } from '../src/probes/metamorphic/follow-up.js';
import { anyLabel } from '../src/volume/label-masks.js';
import { probe, type Tally } from '../src/probes/metamorphic/engine.js';
import { countsOf, relationCounts } from '../src/probes/metamorphic/findings.js';
import { FAMILIES } from '../src/probes/metamorphic/relation.js';
import { chooseRelations } from '../src/probes/metamorphic/relations.js';
import { sha256 } from '../src/runs/manifest.js';
import { planCases } from '../src/suites/plan.js';
import { createUser, resolveUser } from '../src/user/named.js';
import { fromDense } from '../src/volume/dense.js';
import { VIEWS } from '../src/volume/view.js';
import { FAULTS } from './planted/changes.js';
import { withEdit, type Wrapper } from './planted/tamper.js';

const CHANGES: Record<string, Wrapper> = { '(unchanged)': (editor) => editor, ...FAULTS };
const plan = { relations: await chooseRelations(['composite']), combine: false, budget: DEFAULTS.budget };

/** Most faults alter only the result, and so ask the same of the editor. Each session here has just one edit. */
function remembering(editor: Editor): Editor {
  const answers = new Map<string, EditResult>();
  return withEdit((edit, { size, spacing, origin, seed, options }) => async (mask, interaction, context) => {
    const question = [size, spacing, origin, seed, options, interaction, sha256(fromDense(mask, size).runs)];
    const key = sha256(JSON.stringify(question));
    if (!answers.has(key)) answers.set(key, await edit(mask, interaction, context));
    return answers.get(key) as EditResult;
  })(editor);
}

/** A fault that leaves the source's result as it is meets the same follow-up cases, so those are made once. */
function sharing(subject: EditorSubject, made: Map<string, FollowUp | null>): EditorSubject {
  const result = sha256(anyLabel(subject.result).runs);
  return {
    ...subject,
    make(changes, family) {
      const key = [result, ...changes.map(({ label }) => label)].join();
      if (!made.has(key)) made.set(key, subject.make(changes, family));
      return made.get(key) ?? null;
    },
  };
}

async function talliesOf(editor: Editor, theCase: Case, made: Map<string, FollowUp | null>): Promise<Tally[]> {
  const { subjects } = await editorSubjects({
    key: { case: theCase.name, editor: editor.name, user: 'volume', seed: 0 },
    theCase,
    user: await createUser(resolveUser('volume')),
    host: inProcessHost(editor),
    ...{ steps: 1, views: VIEWS, maxWrong: DEFAULTS.maxWrong, maxWrongExact: 0 },
  });
  return subjects.length > 0 ? probe(sharing(subjects[0], made), plan) : [];
}

function rowOf(change: string, tallies: readonly Tally[]): string[] {
  const perFamily = FAMILIES.map((family) => {
    const { cases, violations } = countsOf(tallies.filter((tally) => tally.family === family));
    return `${violations}/${cases}`;
  });
  const [most] = relationCounts(tallies).sort((a, b) => b.violations / b.cases - a.violations / a.cases);
  const sources = new Set(tallies.flatMap(({ symptoms }) => symptoms));
  return [change, most?.violations ? most.name : '', ...perFamily, String(sources.size)];
}

const [suite, cache] = process.argv.slice(2);
const found = new Map(Object.keys(CHANGES).map((change) => [change, [] as Tally[]]));
for (const source of await planCases({ suite })) {
  // The editor reads no image, so the relations that change nothing else are left out with it.
  const theCase = await loadCase(source, { warn: console.warn, image: false });
  const [editor, made] = [remembering(variational as Editor), new Map<string, FollowUp | null>()];
  for (const [change, wrap] of Object.entries(CHANGES)) {
    const file = join(cache, theCase.name, `${change}.json`);
    if (!existsSync(file)) writeWhole(file, JSON.stringify(await talliesOf(wrap(editor), theCase, made)));
    found.get(change)?.push(...(JSON.parse(readFileSync(file, 'utf8')) as Tally[]));
  }
  console.error(`${theCase.name} is done`);
}
const rows = [...found].map(([change, tallies]) => rowOf(change, tallies));
console.log(textTable(['change', 'most violated', ...FAMILIES, 'sources'], rows, 2));
