// A fit in words and tables, for the terminal and for its page.
import { counted, formatNumber, textTable } from '../src/base/text-table.js';
import type { Fit } from '../src/fit/result-schema.js';
import { TRAIT_KEYS, TRAITS, type Trait } from '../src/fit/traits.js';

export function recordingsText({ recordings }: Fit): string {
  const { actions, cases, users, by_people, stray_actions } = recordings;
  const whose = `by ${users.join(', ')}${by_people ? '' : ' (simulated, wholly or in part)'}`;
  const stray = stray_actions > 0 ? ` ${stray_actions} of them were near no error.` : '';
  return `Fitted to ${counted(actions, 'action')} in ${counted(cases, 'case')}, ${whose}.${stray}`;
}

export const settingsText = (settings: object): string =>
  Object.entries(settings)
    .map(([key, value]) => `${key}: ${JSON.stringify(value).replaceAll('"', '').replace(/[:,]/g, '$& ')}`)
    .join(', ');

/** Only a person's recordings are called people's. */
export const whoText = (who: string, { recordings }: Fit): string =>
  who === 'recorded' && recordings.by_people ? 'people' : who;

export const traitsIn = ({ comparison }: Fit): Trait[] =>
  TRAIT_KEYS.filter((trait) => comparison.at(0)?.traits[trait] !== undefined);

export const traitText = (trait: Trait, value: number | undefined): string =>
  TRAITS[trait].isShare && value !== undefined ? `${Math.round(100 * value)}%` : formatNumber(value, 2);

export const NOTHING_LEFT_OUT = 'A single recording leaves nothing out on which the fit could be checked.';

export function fitText(result: Fit): string {
  const { estimates, comparison, file, page } = result;
  const settings = textTable(
    ['settings', 'basis', 'actions'],
    estimates.map(({ settings, basis, actions }) => [settingsText(settings), basis, String(actions)]),
    2,
  );
  const traits = textTable(
    ['on recordings left out of the fit', ...comparison.map(({ who }) => whoText(who, result))],
    traitsIn(result).map((trait) => [
      TRAITS[trait].title,
      ...comparison.map(({ traits }) => traitText(trait, traits[trait])),
    ]),
  );
  const files = file ? `User: ${file}\nPage: ${page}` : 'Nothing is written without --out user.yaml.';
  return [recordingsText(result), settings, comparison.length > 0 ? traits : NOTHING_LEFT_OUT, files].join('\n\n');
}
