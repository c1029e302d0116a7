import { InputError, type Warn } from '../base/input-error.js';
import type { Case } from '../cases/case.js';
import { loadCase } from '../cases/load.js';
import type { RecentFiles } from '../cases/recent-files.js';
import type { CaseSource } from '../cases/source.js';
import { newCorrections } from '../formats/corrections.js';
import type { Grid } from '../volume/grid.js';
import { caseRecordOf, type CaseRecord } from './manifest.js';

/** Geometry that differs by the rounding of another file format is the same. */
function sameGrid(a: Grid, b: Grid): boolean {
  const numbersOf = (grid: Grid): number[] => [...grid.size, ...grid.spacingMm, ...grid.originMm, ...grid.direction];
  const others = numbersOf(b);
  return numbersOf(a).every((value, i) => Math.abs(value - others[i]) <= 1e-5 * Math.max(1, Math.abs(value)));
}

/** A record of format 1 has only the hash of the bytes, which is also that of the values if their type is the narrowest. */
const sameImage = ({ hashes: a }: CaseRecord, { hashes: b }: CaseRecord): boolean =>
  a.image === b.image || (a.imageValues ?? a.image) === (b.imageValues ?? b.image);

/** Why a case may read otherwise `now` although its files are the same, as a clause to append; else empty. */
export function causeOfChange(before: Pick<CaseRecord, 'corrections'> & Partial<CaseRecord>, now: CaseRecord): string {
  const corrections = newCorrections(before.corrections, now.corrections);
  if (corrections.length > 0) return `, because segsim's reader was corrected (${corrections.join(', and ')})`;
  const assumed = (source?: CaseSource): string => JSON.stringify(source && 'assume' in source ? source.assume : null);
  return before.source && assumed(before.source) !== assumed(now.source) ? ', because "assume" is set otherwise' : '';
}

/** The inputs in which two records of a case differ. */
export function changedInputs(a: CaseRecord, b: CaseRecord): string[] {
  if (!sameGrid(a.grid, b.grid)) return ['grid'];
  const channelsOf = ({ channels = [] }: CaseRecord): string => channels.map(({ name }) => name).join();
  if (channelsOf(a) !== channelsOf(b)) return ['list of channels'];
  if (!a.labels !== !b.labels) return ['setting of "together"'];
  if (a.start !== b.start) return ['start'];
  const channels = (a.channels ?? []).filter(({ hash }, i) => i > 0 && hash !== b.channels?.[i].hash);
  const names = { image: 'image', reference: 'reference', initial: 'initial mask', ignored: 'set of ignored voxels' };
  const roles = (['image', 'reference', 'initial', 'ignored'] as const).filter((role) =>
    role === 'image' ? !sameImage(a, b) : a.hashes[role] !== b.hashes[role],
  );
  return [...roles.map((role) => names[role]), ...channels.map(({ name }) => `channel ${name}`)];
}

/** Reads a run's case again, from where it was or from `source`, and refuses files that have changed since. */
export async function reloadCase(
  record: CaseRecord,
  warn: Warn,
  source: CaseSource = record.source,
  recent?: RecentFiles,
): Promise<Case> {
  const theCase = await loadCase(source, { warn, recent });
  const fresh = caseRecordOf(theCase, source);
  const changed = changedInputs(record, fresh);
  if (changed.length === 0) return theCase;
  const [what, cause] = [`the ${changed.join(' and the ')} of case "${record.name}"`, causeOfChange(record, fresh)];
  if (cause) throw new InputError({ problem: `${what} is not as the run read it${cause}`, remedy: 'Make a new run.' });
  throw new InputError({
    problem: `${what} changed after the run began`,
    remedy: 'Restore the files, or make a new run.',
  });
}
