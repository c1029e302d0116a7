// A repeated step for the terminal.
import { counted, textTable } from '../src/base/text-table.js';
import type { Replay } from '../src/replay/replay-schema.js';
import { shown } from '../src/gate/scores.js';
import { harmShownBy } from '../src/replay/shrink.js';
import { STEP_MEASURES } from '../src/measures/keys.js';

function heading({ case: name, editor, user, seed, step, action }: Replay): string {
  const place = `${name}, editor ${editor}, user ${user}, seed ${seed}, step ${step}`;
  return action ? `${place}: a ${action.kind} to ${action.intent}, in ${action.view} slice ${action.slice}` : place;
}

function table(replay: Replay): string {
  const columns = replay.history ? (['before', 'recorded', 'after'] as const) : (['before', 'after'] as const);
  const rows = STEP_MEASURES.map((key) => [key, ...columns.map((column) => shown(key, replay[column]?.[key] ?? null))]);
  return textTable(['', ...columns], rows);
}

function outcome({ history, failure, differingVoxels }: Replay): string {
  if (failure !== null) return `${history ? 'It fails' : 'In the run it failed'}: ${failure}`;
  if (!history) return 'This is the recorded result. Give --editor to have an editor answer the step.';
  if (differingVoxels === null) return 'The editor failed here in the run, and now it does not.';
  if (differingVoxels === 0) return 'The editor gave the recorded mask again.';
  return `The editor's mask differs from the recorded one in ${counted(differingVoxels, 'voxel')}.`;
}

function shrinking({ history, step, before, recorded, after }: Replay): string {
  const isHarmless = after && !harmShownBy(after, [recorded ?? before, before]);
  const it = isHarmless ? 'The step does no clear harm. The same mask' : 'It';
  if (!history?.length)
    return `${it} needs no earlier step. To repeat it alone, put --history none in place of --shrink.`;
  const needed = `${it} needs ${history.length} of the ${counted(step - 1, 'earlier step')}: ${history.join(', ')}.`;
  return `${needed} To repeat just these, put --history ${history.join(',')} in place of --shrink.`;
}

export function replayText(replay: Replay, isShrunk: boolean): string {
  const files = `In ${replay.folder}: ${replay.files.join(', ')}`;
  const closing = [
    outcome(replay),
    ...(replay.violation ? [replay.violation.summary] : []),
    ...(isShrunk ? [shrinking(replay)] : []),
    files,
  ];
  return [heading(replay), table(replay), closing.join('\n')].join('\n\n');
}
