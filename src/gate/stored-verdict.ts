// verdict.json: a run's verdict, from which `report` writes the same page again.
import { existsSync, rmSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { z } from 'zod';
import { readText, writeWhole } from '../base/files.js';
import { requireKnownFormat, undamaged } from '../runs/open.js';
import { measures } from '../runs/stored/format-1.js';
import { upgradedMeasures } from '../runs/stored/upgrade.js';
import type { Mask } from '../volume/mask.js';
import { fingerprintOf } from './baseline.js';
import type { JudgedByBaseline } from './test-run.js';
import type { Verdict } from './verdict.js';

const VERDICT_FORMAT = 1;
const LIMIT_MB = 256;

// Frozen: a later release adds a schema for its own format, and upgrades this one to it in `readStoredVerdict`.
const texts = z.array(z.string());
const findings = z.array(
  z.looseObject({ id: z.string(), check: z.string(), outcome: z.string(), message: z.string() }),
);
const mask = z.object({ size: z.tuple([z.int(), z.int(), z.int()]), runs: z.array(z.int()) });
const format1 = z.object({
  format: z.literal(1),
  verdict: z.looseObject({
    verdict: z.enum(['pass', 'fail', 'unsure']),
    summary: z.string(),
    effects: z.array(z.looseObject({ measure: z.string(), base: z.number(), new: z.number(), outcome: z.string() })),
    ...{ findings, accepted: findings, improvements: findings, notes: texts, checks: texts, cases: texts },
  }),
  baseline: z.object({ folder: z.string(), fingerprint: z.string().nullable() }).nullable(),
  suite: z.string().optional(),
  answers: z.array(
    z.object({
      ...{ case: z.string(), editor: z.string(), user: z.string(), seed: z.int(), step: z.int() },
      mask,
      labels: z.array(z.tuple([z.int(), mask])).optional(),
      measures,
    }),
  ),
});

export interface StoredVerdict extends JudgedByBaseline {
  /** The folder of the baseline that judged the run. Null where none did, or where it has gone or changed since. */
  readonly baseline: string | null;
  /** The suite file, as the commands that repeat a step of the baseline name it. */
  readonly suite?: string;
}

const plain = ({ size, runs }: Mask): object => ({ size, runs: [...runs] });
const revived = ({ size, runs }: z.output<typeof mask>): Mask => ({ size, runs: Int32Array.from(runs) });

const verdictFile = (folder: string): string => join(folder, 'verdict.json');

/** Null removes the verdict of an earlier attempt. */
export function storeVerdict(
  folder: string,
  stored: (Partial<StoredVerdict> & { readonly verdict: Verdict }) | null,
): void {
  if (!stored) return rmSync(verdictFile(folder), { force: true });
  const { verdict, baseline = null, suite, answers = [] } = stored;
  const json = {
    format: VERDICT_FORMAT,
    verdict,
    baseline: baseline && {
      folder: relative(folder, baseline).replaceAll(sep, '/'),
      fingerprint: fingerprintOf(baseline),
    },
    suite,
    answers: answers.map((answer) => ({
      ...answer,
      mask: plain(answer.mask),
      labels: answer.labels && [...answer.labels].map(([label, each]) => [label, plain(each)]),
    })),
  };
  writeWhole(verdictFile(folder), `${JSON.stringify(json)}\n`);
}

/** Null where the run was never judged. */
export function readStoredVerdict(folder: string): StoredVerdict | null {
  const file = verdictFile(folder);
  if (!existsSync(file)) return null;
  const { verdict, baseline, suite, answers } = undamaged(file, () => {
    const json = JSON.parse(readText(file, LIMIT_MB)) as { format: number };
    requireKnownFormat(json.format, file, VERDICT_FORMAT);
    return format1.parse(json);
  });
  const place = baseline && resolve(folder, baseline.folder);
  return {
    verdict: verdict as unknown as Verdict,
    baseline: place && baseline.fingerprint !== null && fingerprintOf(place) === baseline.fingerprint ? place : null,
    suite,
    answers: answers.map((answer) => ({
      ...answer,
      mask: revived(answer.mask),
      labels: answer.labels && new Map(answer.labels.map(([label, each]) => [label, revived(each)])),
      measures: upgradedMeasures(answer.measures),
    })),
  };
}
