// Measures of a ledger's pairs. They are kept in a file beside it, so that no pair is measured twice.
import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { lazy, memoized } from '../../base/collections.js';
import { onFile } from '../../base/files.js';
import { VERSION } from '../../base/package.js';
import { READERS_REVISION } from '../../formats/corrections.js';
import { openImage } from '../../formats/read.js';
import type { MeasureSettings } from '../../measures/measure.js';
import { measurePair, type MeasuredPair } from './classify.js';
import { maskDigests, onRow, readEntryMasks, type ReadOptions } from './ledger-masks.js';
import type { Entry, Ledger } from './ledger.js';
import { isStructureKey, type AttributeKey } from './settings.js';

export interface PairOptions extends ReadOptions {
  /** Told of each pair that has to be measured, before it is. */
  readonly onMeasure?: (earlier: Entry, later: Entry) => void;
}

export type PairMeasurer = (earlier: Entry, later: Entry, keys: readonly AttributeKey[]) => Promise<MeasuredPair>;

const digest = (content: string): string => createHash('sha256').update(content).digest('base64url');

/** A line of JSON for each pair. One that an interrupted write has damaged is measured again. */
function readStore(file: string): Map<string, MeasuredPair> {
  const lines = existsSync(file) ? onFile(file, () => readFileSync(file, 'utf8')).split('\n') : [];
  return new Map(
    lines.flatMap((line) => {
      try {
        const [key, pair, check] = JSON.parse(line) as [string, MeasuredPair, string];
        return check === digest(JSON.stringify(pair)) ? [[key, pair]] : [];
      } catch {
        return [];
      }
    }),
  );
}

/** A pair is known by its files' bytes and by all else that its measures depend on, so a changed mask is noticed. */
export function pairMeasurer(ledger: Ledger, settings: MeasureSettings, options: PairOptions): PairMeasurer {
  const { label, threshold, resample, assume, warn, onMeasure } = options;
  const file = `${ledger.file}.measures`;
  const stored = readStore(file);
  const fingerprint = memoized((entry: Entry) =>
    onRow(ledger, entry, async () => {
      const image = entry.image === undefined ? undefined : await openImage(entry.image, () => undefined);
      return [await maskDigests(entry), image?.grid];
    }),
  );
  const warnOnce = lazy(() => warn(`${file} cannot be written, so these pairs will be measured again next time.`));
  const warnOfJoined = lazy(() =>
    warn(`${ledger.file}: its masks have several labels, which are joined. With --label all, each is measured.`),
  );

  return async (earlier, later, keys) => {
    const causes = [
      VERSION,
      READERS_REVISION,
      settings.odetExponent,
      settings.odetScaleMm,
      label,
      threshold,
      resample,
      ...(assume ? [assume] : []),
    ];
    const key = digest(JSON.stringify([...causes, await fingerprint(earlier), await fingerprint(later)]));
    const known = stored.get(key);
    const missing = keys.filter((measure) => known?.measures[measure] === undefined);
    if (known && missing.length === 0) return known;

    onMeasure?.(earlier, later);
    const { grid, masks, present } = await readEntryMasks(ledger, [earlier, later], options);
    if (label === undefined && present.size > 1 && missing.some(isStructureKey)) warnOfJoined();
    const measured = measurePair(masks[1], masks[0], grid, missing, settings);
    const pair = { ...measured, measures: { ...known?.measures, ...measured.measures } };
    stored.set(key, pair);
    try {
      appendFileSync(file, `\n${JSON.stringify([key, pair, digest(JSON.stringify(pair))])}`);
    } catch {
      warnOnce();
    }
    return pair;
  };
}
