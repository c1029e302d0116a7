import { basename } from 'node:path';
import { quote } from 'shlex';
import type { Fit } from '../src/fit/result-schema.js';
import { TRAITS, type Trait } from '../src/fit/traits.js';
import { NOTHING_LEFT_OUT, recordingsText, settingsText, traitsIn, traitText, whoText } from './fit-text.js';
import { html, type Html } from './page/html.js';
import { command, table, type Column } from './page/parts.js';
import { renderPage } from './page/shell.js';

function comparisonTable(result: Fit): Html {
  const [recorded, ...users] = result.comparison;
  const gapOf = ({ traits }: typeof recorded, trait: Trait): number =>
    Math.abs((traits[trait] ?? Infinity) - (recorded.traits[trait] ?? 0));
  const columns = result.comparison.map((each): Column<Trait> => ({
    title: whoText(each.who, result),
    value: (trait) => each.traits[trait],
    cell(trait) {
      const text = traitText(trait, each.traits[trait]);
      const isNearest =
        each !== recorded &&
        !trait.startsWith('same_') &&
        users.every((other) => gapOf(each, trait) <= gapOf(other, trait) + 1e-9);
      return isNearest ? html`<b>${text}</b>` : text;
    },
  }));
  return html`<p>
      At each recorded action, every simulated user saw the same mask and made a gesture of the same kind. For each half
      of the recordings, the user was fitted to the other half. A figure is a share of the actions or their median, and
      the one nearest to the recordings is bold.
    </p>
    ${table([{ title: 'trait', cell: (trait) => TRAITS[trait].title }, ...columns], traitsIn(result))}`;
}

const ESTIMATE_COLUMNS: readonly Column<Fit['estimates'][number]>[] = [
  { title: 'settings', cell: ({ settings }) => html`<code>${settingsText(settings)}</code>` },
  { title: 'basis', cell: ({ basis }) => basis },
  { title: 'actions', help: 'How many bear on these settings', value: ({ actions }) => actions },
];

export function fitPage(result: Fit): string {
  const { too_few, comparison, estimates, file, user } = result;
  const body = html`<section>
      <p>${recordingsText(result)}</p>
      ${too_few && html`<p class="note">${too_few}</p>`}
    </section>
    <section>
      <h2>On recordings that were left out of the fit</h2>
      ${comparison.length > 0 ? comparisonTable(result) : html`<p class="note">${NOTHING_LEFT_OUT}</p>`}
    </section>
    <section>
      <h2>The user, from all recordings</h2>
      ${table(ESTIMATE_COLUMNS, estimates)}
      <p>What is not listed keeps the default of the <code>volume</code> user, since no recorded action bears on it.</p>
      ${command(`segsim run suite.yaml --user ${quote(basename(file ?? 'user.yaml'))} --seed 1,2,3`)}
    </section>`;
  return renderPage({ title: `Fitted user: ${user.name}`, body });
}
