// Puts the masks of a simulation into a ledger, for a person or the oracle to judge.
import { existsSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { writeWhole } from '../../base/files.js';
import { InputError } from '../../base/input-error.js';
import type { RowEdit } from '../../formats/table-edit.js';
import { csvText } from '../../formats/table.js';
import { writeVolume } from '../../formats/write.js';
import { editLedger, entryOf, LEDGER_COLUMNS, readLedger } from '../../oracles/learned/ledger.js';
import { sha256, type CaseRecord } from '../../runs/manifest.js';
import { openRun, type Run } from '../../runs/open.js';
import { masksOf } from '../../runs/trial-record.js';
import { grownToCover } from '../../volume/lattice.js';
import type { Mask } from '../../volume/mask.js';
import { moveMask } from '../../volume/move.js';

export interface AddRunOptions {
  /** The version's name; by default that of the run's folder. Where trials differ, editor, user and seed are added. */
  readonly as?: string;
  /** The steps whose masks are added, each as a version; by default each trial's last. */
  readonly steps?: readonly number[];
  /** Adds each case's reference too, as a version that is correct. */
  readonly withReference?: boolean;
}

const REFERENCE = 'reference';

interface RunMask {
  readonly record: CaseRecord;
  readonly version: string;
  readonly mask: Mask;
}

function* masksIn(
  run: Run,
  { as = basename(resolve(run.folder)), steps, withReference }: AddRunOptions,
): Generator<RunMask> {
  const { editors, users, seeds } = run.manifest;
  if (withReference && as.trim().toLowerCase() === REFERENCE) {
    throw new InputError({ problem: `"${REFERENCE}" is the references' version`, remedy: 'Name the run with --as.' });
  }
  for (const trial of run.trials()) {
    const [record, stored] = [run.caseNamed(trial.case), run.masksOf(trial.case)];
    if (!stored) {
      throw new InputError({
        file: run.folder,
        problem: 'the folder holds no masks',
        remedy: 'Give a run, not a baseline.',
      });
    }
    if (withReference) yield { record, version: REFERENCE, mask: stored.reference };
    const masks = masksOf(trial, stored.initial);
    const name = [
      as.trim(),
      editors.length > 1 && trial.editor,
      users.length > 1 && trial.user,
      seeds.length > 1 && `seed ${trial.seed}`,
    ];
    for (const step of steps ?? [Infinity]) {
      const version = [...name, steps && `step ${step}`].filter(Boolean).join(' ');
      yield { record, version, mask: masks[Math.min(step, masks.length - 1)] ?? stored.initial };
    }
  }
}

/** Refuses a name that would make the ledger unreadable. */
function requireVersionName(file: string, version: string, taken: readonly string[]): void {
  const twin = taken.find((other) => other !== version && other.toLowerCase() === version.toLowerCase());
  if (version !== '' && twin === undefined) return;
  const problem = twin === undefined ? 'the version has no name' : `the version "${version}" is spelt "${twin}" there`;
  throw new InputError({ file, problem, remedy: 'Name the new version with --as.' });
}

/** A ledger cannot name one channel of an image. */
const imageOf = ({ source }: CaseRecord): string | undefined =>
  'generate' in source || source.channel !== undefined ? undefined : source.image;

/** Writes the masks to `masks/` beside the ledger, which is made if need be. Returns the versions with new rows. */
export function addRunToLedger(folder: string, file: string, options: AddRunOptions = {}): Map<string, number> {
  const run = openRun(folder);
  if (!existsSync(file)) writeWhole(file, csvText([[...LEDGER_COLUMNS, 'image', 'by']]));
  const ledger = readLedger(file);
  const inLedger = (path: string): string => relative(dirname(file), path).replaceAll(sep, '/');

  const rows = new Map<string, RowEdit['cells']>();
  for (const { record, version, mask } of masksIn(run, options)) {
    requireVersionName(file, version, ledger.versions);
    const grid = grownToCover(record.fileGrid, record.grid);
    const name = sha256(JSON.stringify(grid) + sha256(mask.runs)).slice(0, 16);
    const path = resolve(join(dirname(file), 'masks', `${name}.nii.gz`));
    const earlier = entryOf(ledger, record.name.trim(), version);
    if (earlier?.mask === path) continue;
    if (earlier) {
      const problem = `case "${record.name}" has another mask under version "${version}"`;
      throw new InputError({ file: `${file}:${earlier.line}`, problem, remedy: 'Name the new version with --as.' });
    }
    if (!existsSync(path)) writeVolume(path, moveMask(mask, record.grid, grid), grid);
    const image = imageOf(record);
    rows.set(JSON.stringify([record.name, version]), {
      case: record.name,
      version,
      mask: inLedger(path),
      image: image !== undefined && existsSync(image) ? inLedger(image) : '',
      ...(options.withReference && version === REFERENCE && { verdict: 'correct', by: REFERENCE }),
    });
  }
  if (rows.size > 0)
    editLedger(
      ledger,
      Array.from(rows.values(), (cells) => ({ cells })),
    );
  const added = new Map<string, number>();
  for (const { version } of rows.values()) added.set(version, (added.get(version) ?? 0) + 1);
  return added;
}
