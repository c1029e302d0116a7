import { relative } from 'node:path';
import { counted, textTable } from '../base/text-table.js';
import type { Listing } from '../schemas/run.js';

const GENERATED = '(generated)';
const PREDICTED = "(the editor's)";
const pathCell = (path: string | undefined): string => (path === undefined ? '–' : relative('.', path));

function rowOf(source: Listing['cases'][number]): string[] {
  const { name, flaws, start, together, label = 'any' } = source;
  const labels = together ? `${source.label ?? together.map((each) => each.label).join(',')} together` : `${label}`;
  if ('generate' in source)
    return [name, GENERATED, GENERATED, start ? PREDICTED : GENERATED, source.label || together ? labels : '–'];
  const image = source.channels?.map((channel) => channel.name).join(',') ?? pathCell(source.image);
  return [
    name,
    image,
    pathCell(source.reference),
    start ? PREDICTED : flaws ? GENERATED : pathCell(source.initial),
    labels,
  ];
}

export function listingText({ cases, editors, unstarted, users, seeds, steps, trials }: Listing): string {
  return [
    textTable(['case', 'image', 'reference', 'initial', 'label'], cases.map(rowOf), 5),
    '',
    `Editors: ${editors.map((name) => (unstarted.includes(name) ? `${name} (does not start)` : name)).join(', ')}`,
    `Users: ${users.join(', ')}`,
    `Seeds: ${seeds.join(', ')}`,
    `${counted(trials, 'trial')} of up to ${counted(steps, 'step')} would run.`,
  ].join('\n');
}
