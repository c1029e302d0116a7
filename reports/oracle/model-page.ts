import { basename } from 'node:path';
import { importancesOf } from '../../src/oracles/learned/forest-text.js';
import type { Abstention } from '../../src/oracles/learned/model-file.js';
import { modelText, type Model } from '../../src/oracles/learned/model.js';
import { JUDGING_DEFAULTS } from '../../src/oracles/learned/settings.js';
import { REPEATS, type Validation } from '../../src/oracles/learned/validation.js';
import { chart, type Chart } from '../page/chart.js';
import { html, type Html } from '../page/html.js';
import { table, type Column } from '../page/parts.js';
import { renderPage } from '../page/shell.js';
import { modelPicture } from './model-picture.js';
import { modelSummary } from './texts.js';

function validationSections({ roc, confusion }: Validation, classes: readonly string[]): Html {
  // With two classes, the second curve is the first one mirrored.
  const curves = classes.length === 2 ? roc.slice(0, 1) : roc;
  const plot = chart({
    kind: 'curve',
    x: { label: 'false positive rate', include: [0, 1] },
    y: { label: 'true positive rate', include: [0, 1] },
    series: curves.map((curve, label) => ({ name: classes[label], points: curve.map(([x, y]) => ({ x, y })) })),
    legend: true,
    size: [360, 330],
  });
  const predicted = classes.map((name, label) => ({
    title: `called ${name}`,
    value: (truth: number) => confusion[truth][label] / REPEATS,
    digits: 1,
  }));
  return html`<div class="row">
    <section>
      <h2>ROC curve</h2>
      ${plot}
    </section>
    <section>
      <h2>Confusion table</h2>
      ${table([{ title: 'true class', cell: (truth: number) => classes[truth] }, ...predicted], [...classes.keys()])}
      <p class="muted">Rows held out in validation, as the mean of ${REPEATS} repeats.</p>
    </section>
  </div>`;
}

function rulesPicture(model: Model): Html {
  const doubted = `A dashed end was wrong on over ${100 * JUDGING_DEFAULTS.maxError}%, so by default its cases go to a person.`;
  return html`<div class="table">${modelPicture(model)}</div>
    <p class="muted">
      In brackets: the training rows that came here, and how many of them were of another class.
      ${model.precision === undefined && doubted}
    </p>
    <details>
      <summary>As text</summary>
      <pre>${modelText(model)}</pre>
    </details>`;
}

function importanceTable(trees: NonNullable<Model['trees']>): Html {
  const columns: Column<[string, number]>[] = [
    { title: 'attribute', cell: ([name]) => name },
    {
      title: 'importance, %',
      help: "Its share of the Gini impurity that the forest's splits remove",
      value: ([, share]) => 100 * share,
      digits: 1,
    },
  ];
  return html`<div id="importance" style="max-width: 420px">${table(columns, importancesOf(trees))}</div>`;
}

function abstentionSection(rows: readonly Abstention[], asked: number | undefined): Html {
  const seriesOf = (name: string, key: 'spared' | 'right'): Chart['series'][number] => ({
    name,
    points: rows.flatMap(({ precision, [key]: share }) =>
      share === null ? [] : { x: 100 * precision, y: 100 * share },
    ),
  });
  const plot = chart({
    kind: 'curve',
    x: { label: 'precision asked for, %' },
    y: { label: '%', include: [0, 100] },
    series: [seriesOf('verdicts spared', 'spared'), seriesOf('of those, right', 'right')],
    guides: asked === undefined ? [] : [{ axis: 'x', at: 100 * asked, label: 'chosen' }],
    legend: true,
    size: [480, 330],
  });
  return html`<section id="abstention">
    <h2>What abstaining gives, on rows that the model did not learn from</h2>
    ${plot}
  </section>`;
}

export function modelPage(file: string, model: Model): string {
  const { doubts, trees, validation, classes, abstention, precision } = model;
  const body = html`<section>
      ${doubts.map((doubt) => html`<p class="note">${doubt}</p>`)}
      ${modelSummary(model).map((line) => html`<p>${line}</p>`)} ${trees ? importanceTable(trees) : rulesPicture(model)}
    </section>
    ${validation && validationSections(validation, classes)} ${abstention && abstentionSection(abstention, precision)}`;
  return renderPage({ title: `Model ${basename(file)}`, body });
}
