import { basename } from 'node:path';
import type { AttributeSet, Study, StudyTest } from '../../src/oracles/learned/results.js';
import { chart, type Chart } from '../page/chart.js';
import { html, type Html } from '../page/html.js';
import { table, type Column } from '../page/parts.js';
import { renderPage } from '../page/shell.js';
import { isSignificant, testsSummary } from './texts.js';

const SCORES = { accuracy: 'Accuracy', auc: 'Area under the ROC curve' } as const;
const EFFECTS: Readonly<Record<StudyTest['effect'], string>> = {
  attributes: 'Effect of the kind of measures',
  learner: 'Effect of the learner',
  selection: 'Effect of selecting attributes',
};

/** Figures 4 and 5 of the learned-oracle paper. */
export const studyChart = ({ sets, learners, results }: Study, score: keyof typeof SCORES): Chart => ({
  title: SCORES[score],
  kind: 'points',
  x: { label: 'attribute set', names: sets.map(({ label }) => label) },
  y: { label: score },
  series: learners.map((name) => ({
    name,
    points: results.filter(({ learner }) => learner === name).map((result, x) => ({ x, y: result[score] })),
  })),
  size: [600, 300],
});

function setsTable({ sets, learners, results }: Study): Html {
  const accuracies = learners.map((name): Column<AttributeSet> => ({
    title: `${name}, %`,
    value: ({ label }) =>
      100 * (results.find(({ set, learner }) => set === label && learner === name)?.accuracy ?? NaN),
    digits: 1,
  }));
  const columns: Column<AttributeSet>[] = [
    { title: 'set', cell: ({ label }) => label },
    { title: 'measures', cell: ({ family }) => family },
    { title: 'selection', cell: ({ select }) => select },
    ...accuracies,
    {
      title: 'attributes',
      help: 'Selected from all rows; each fold selects anew',
      cell: (set) => set.attributes.join(', ') || 'none',
    },
  ];
  return table(columns, sets);
}

const TEST_COLUMNS: readonly Column<StudyTest>[] = [
  { title: 'a', cell: ({ a }) => a },
  { title: 'b', cell: ({ b }) => b },
  { title: 'a − b, points', value: ({ difference }) => 100 * difference, digits: 1 },
  { title: 'p', value: ({ p }) => p, digits: 4 },
  {
    title: 'better',
    cell: (test) => (isSignificant(test) ? html`<b>${test.difference > 0 ? test.a : test.b}</b>` : '–'),
  },
];

export function studyPage(input: string, study: Study, doubts: readonly string[]): string {
  const effects = Object.entries(EFFECTS).map(([effect, title]) => {
    const tests = study.tests.filter((test) => test.effect === effect).sort((a, b) => a.p - b.p);
    return (
      tests.length > 0 &&
      html`<section>
        <h2>${title}</h2>
        ${table(TEST_COLUMNS, tests)}
      </section>`
    );
  });
  const body = html`<section>
      ${doubts.map((doubt) => html`<p class="note">${doubt}</p>`)}
      <div class="row">${chart(studyChart(study, 'accuracy'))}${chart(studyChart(study, 'auc'))}</div>
      ${setsTable(study)}
      <p>${testsSummary(study)}</p>
    </section>
    <div class="row">${effects}</div>`;
  return renderPage({ title: `Study of ${basename(input)}`, body });
}
