// A hunt's result for the terminal.
import { join } from 'shlex';
import { counted, formatNumber, textTable } from '../src/base/text-table.js';
import type { Find, Hunted } from '../src/probes/hunt/stored.js';

function rowOf({ number, editor, step, input, failure, repeats, ...find }: Find): string[] {
  const changeText = (key: 'jaccard' | 'hausdorff', digits: number): string =>
    `${formatNumber(find[key].before, digits)} → ${failure ? 'failed' : formatNumber(find[key].after, digits)}`;
  const edited = find.label === null ? '' : ` label ${find.label}`;
  const harmed = find.harmed_label === find.label || find.label === null ? '' : `: harms label ${find.harmed_label}`;
  return [
    `${number}${repeats ? '' : '?'}`,
    editor,
    find.case,
    input ? `${input.kind}, ${input.intent}${edited}, ${input.view} ${input.slice}${harmed}` : '',
    String(step),
    changeText('jaccard', 3),
    changeText('hausdorff', 1),
  ];
}

export function huntText({ settings: { margins }, edits, harmful, finds }: Hunted, folder: string): string {
  const harm = `failed, lost more than ${margins.jaccard} of Jaccard or added more than ${margins.hausdorff} mm of Hausdorff distance`;
  if (finds.length === 0) return `Of ${counted(edits, 'edit')}, none ${harm}.`;
  const unrepeated = finds.some(({ repeats }) => !repeats);
  const details = finds.map(({ number, failure, replay }) =>
    [`${number}: ${replay}`, ...(failure?.split('\n') ?? [])].join('\n   '),
  );
  return [
    `The hunt made ${counted(edits, 'edit')}. On ${counted(harmful, 'error')}, an edit ${harm}. The worst:`,
    textTable(['find', 'editor', 'case', 'input', 'step', 'jaccard', 'hausdorff'], finds.map(rowOf), 4),
    unrepeated &&
      '?: harmless in a fresh session. The editor remembers inputs that were undone, or does not repeat exactly.',
    ['To look at a find, with --editor SPEC to have an editor answer it again:', ...details].join('\n'),
    `To keep them as regression cases: ${join(['segsim', 'hunt', 'save', folder, 'regressions.yaml'])}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

export const huntFailuresText = ({ failures }: Hunted): string =>
  failures
    .map(
      (each) => `The hunt on ${each.case} with ${each.editor} ended early: ${each.message.replaceAll('\n', '\n    ')}`,
    )
    .join('\n');

export function savedText(suite: string, added: readonly string[], scripts: string, hasEditors: boolean): string {
  const command = join(['segsim', 'run', suite]) + (hasEditors ? '' : ' --editor SPEC');
  const done = added.length > 0 ? `Added ${counted(added.length, 'case')} to ${suite}` : `${suite} has them already`;
  return `${done}; their inputs are in ${scripts}.\nTo check them: ${command}`;
}
