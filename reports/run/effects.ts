// The gate's table of effects: how each gated figure changed.
import { groupBy } from '../../src/base/collections.js';
import { largest } from '../../src/base/summary-statistics.js';
import { counted } from '../../src/base/text-table.js';
import type { Effect } from '../../src/gate/verdict.js';
import { html, type Content, type Html } from '../page/html.js';
import { badge, intervalBar, table, type Column } from '../page/parts.js';
import { effectRows } from '../verdict-text.js';

/** With more effects, those of groups that stayed level are folded away. */
const MOST_OPEN = 12;

const LOOKS = { better: 'pass', worse: 'fail', level: 'muted' } as const;

const capital = (word: string): string => word[0].toUpperCase() + word.slice(1);

/** The rows of one figure share the scale of their bars. */
function effectsTable(effects: readonly Effect[]): Html {
  const { header, rows } = effectRows({ effects });
  const ofFigure = groupBy(effects, ({ measure }) => measure);
  const reachOf = ({ measure }: Effect): number =>
    largest(
      (ofFigure.get(measure) ?? []).flatMap(({ difference, low, high }) =>
        [difference, low ?? 0, high ?? 0].map(Math.abs),
      ),
    );
  const numbers = { base: 'base', new: 'new', difference: 'difference', interval: 'low' } as const;
  const columns = header.map((title, at): Column<number> => ({
    title: capital(title),
    cell: (row) => {
      const { outcome } = effects[row];
      return title === 'outcome' && outcome !== 'level' ? badge(LOOKS[outcome], outcome) : rows[row][at];
    },
    ...(title in numbers && { value: (row) => effects[row][numbers[title as keyof typeof numbers]] }),
  }));
  const bar = (row: number): Content => {
    const { difference, low, high, outcome } = effects[row];
    return low !== null && high !== null && intervalBar(difference, [low, high], reachOf(effects[row]), LOOKS[outcome]);
  };
  return table([...columns, { title: '', cell: bar }], [...effects.keys()]);
}

export function effectsPart(effects: readonly Effect[]): Content {
  if (effects.length === 0) return null;
  const isOpen = ({ group, outcome }: Effect): boolean =>
    effects.length <= MOST_OPEN || group === null || outcome !== 'level';
  const folded = effects.filter((effect) => !isOpen(effect));
  const rest =
    folded.length > 0 &&
    html`<details>
      <summary>${counted(folded.length, 'level effect')} in groups</summary>
      ${effectsTable(folded)}
    </details>`;
  return html`<div id="effects">
    <h3>Effects <small class="muted">means over cases, and new minus base with its interval</small></h3>
    ${effectsTable(effects.filter(isOpen))}${rest}
  </div>`;
}
