// From the source of a hunted case back to an entry of a suite.
import { InputError } from '../../base/input-error.js';
import { isAll } from '../../cases/labels.js';
import type { CaseEntry } from '../../cases/schema.js';
import { given, type CaseSource, type FileSource } from '../../cases/source.js';
import { relativeSource } from '../../runs/manifest.js';

function imageKeys({ name, image, channel, channels }: FileSource): Pick<CaseEntry, 'image' | 'channel'> {
  if (!channels) return { image, channel };
  if (channels.every((each) => each.channel === undefined)) {
    return { image: Object.fromEntries(channels.map((each) => [each.name, each.image])) };
  }
  if (channels.every((each, at) => each.image === image && each.channel === at)) return { image, channel: 'all' };
  const problem = `the channels of "${name}" are volumes of several files, which an entry of a suite cannot name`;
  throw new InputError({ problem, remedy: 'Save each channel as a file of its own, and hunt again.' });
}

/** Its paths start from `folder`. */
export function suiteEntryOf(absolute: CaseSource, folder: string): CaseEntry {
  const source = relativeSource(absolute, folder);
  const { name, together, object, start, tags, flaws } = source;
  const label = together && !isAll(source.label) ? together.map((each) => each.label) : source.label;
  const shared = { label, together: together && true, object, start, tags, flaws } as CaseEntry;
  if ('generate' in source) return given({ name, generate: source.generate, ...shared });
  const { reference, initial, segLabel, threshold, resample, assume } = source;
  const reading = { seg_label: segLabel, threshold, resample, assume };
  return given({ name, reference, ...imageKeys(source), initial, ...shared, ...reading });
}
