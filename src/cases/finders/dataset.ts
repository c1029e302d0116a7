// Cases of a data set as the Medical Segmentation Decathlon and nnU-Net lay it out.
import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { readText } from '../../base/files.js';
import { InputError, messageOf, type Warn } from '../../base/input-error.js';
import type { Label } from '../labels.js';
import type { Problems } from '../problems.js';
import type { CaseEntry } from '../schema.js';
import type { FileSource } from '../source.js';
import { pairUp, resolvePath, unpairedRemedy, volumesIn, type Partners } from './pairing.js';

const folderOf = (dataset: string, baseDir: string): string =>
  resolvePath(baseDir, dataset.replace(/dataset\.json$/, ''));

export function casesOfDataset(
  entry: CaseEntry & { dataset: string },
  baseDir: string,
  problems: Problems,
): FileSource[] {
  const { channel = 0, split, predictions } = entry;
  const [labels, images] = ['labels', 'images'].map((kind) =>
    join(folderOf(entry.dataset, baseDir), kind + (split === 'test' ? 'Ts' : 'Tr')),
  );
  const references = { where: labels, files: volumesIn(labels) };
  const keys = new Set(references.files.map(({ key }) => key));
  // nnU-Net keeps a file for each channel, as in `case_0000`. The Decathlon stacks them in one 4D file.
  const imageFiles = volumesIn(images).map((file) => {
    const [, key, number] = (keys.has(file.key) ? null : /^(.+)_(\d{4})$/.exec(file.key)) ?? [];
    return key ? { ...file, key, number: Number(number) } : { ...file, number: undefined };
  });
  const stacked = new Set(imageFiles.flatMap(({ key, number }) => (number === undefined ? key : [])));
  const imagesOf = (wanted: number): Partners => {
    const files = imageFiles.filter(({ number = wanted }) => number === wanted);
    return { role: 'image', noun: `image (channel ${wanted})`, where: images, files };
  };
  const names = channel === 'all' ? channelsOfDataset(entry.dataset, baseDir) : [];
  const numbers = [...new Set(imageFiles.flatMap(({ number }) => number ?? []))].sort((a, b) => a - b);
  const partners =
    channel === 'all' && numbers.length > 0
      ? numbers.map((number): Partners => ({ ...imagesOf(number), channel: names.at(number) ?? `${number}` }))
      : [imagesOf(channel === 'all' ? 0 : channel)];
  if (predictions !== undefined) {
    const where = resolvePath(baseDir, predictions);
    partners.push({ role: 'initial', noun: 'prediction', where, files: volumesIn(where) });
  }
  return pairUp(references, partners, problems, unpairedRemedy(entry.unpaired)).map((source) => ({
    ...source,
    channel: stacked.has(source.name) && channel !== 'all' ? channel : undefined,
  }));
}

type Section = Readonly<Record<string, unknown>> | undefined;

/** What dataset.json says; nothing where there is none. */
function descriptionOf(dataset: string, baseDir: string): Record<'labels' | 'channel_names' | 'modality', Section> {
  const file = join(folderOf(dataset, baseDir), 'dataset.json');
  const text = existsSync(file) ? readText(file, 64) : '{}';
  try {
    const { labels, channel_names, modality } = JSON.parse(text) as Record<string, Section>;
    return { labels, channel_names, modality };
  } catch (error) {
    const problem = `this is not valid JSON (${messageOf(error).replace(/\s+/g, ' ')})`;
    throw new InputError({ file, problem, remedy: 'JSON has no comments, no NaN and no comma after a last item.' });
  }
}

/** The labels that dataset.json names. The Decathlon writes `"1": "liver"`, nnU-Net `"liver": 1` or a region's list. */
export function labelsOfDataset(dataset: string, baseDir: string): Map<string, Label> {
  return new Map(
    Object.entries(descriptionOf(dataset, baseDir).labels ?? {}).map(([key, value]): [string, Label] => {
      if (/^\d+$/.test(key) && typeof value === 'string') return [value, Number(key)];
      return [key, Array.isArray(value) && value.length > 1 ? value.join('+') : Number(value)];
    }),
  );
}

/** Where a reference lies in an nnU-Net data set, the label that marks the voxels which nobody has annotated. */
export function ignoreLabelOf(reference: string, warn: Warn): number | undefined {
  const folder = dirname(resolve(reference));
  if (!['labelsTr', 'labelsTs', 'gt_segmentations'].includes(basename(folder))) return undefined;
  try {
    const label = labelsOfDataset('..', folder).get('ignore');
    return typeof label === 'number' ? label : undefined;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    warn(`${error.message} Until then, no label counts as "ignore".`);
    return undefined;
  }
}

/** The channels' names in their order. nnU-Net may give several the same one, and these get their number too. */
export function channelsOfDataset(dataset: string, baseDir: string): string[] {
  const { channel_names, modality } = descriptionOf(dataset, baseDir);
  const names = Object.values(channel_names ?? modality ?? {}).map(String);
  return names.map((name, i) => (names.indexOf(name) === names.lastIndexOf(name) ? name : `${name}_${i}`));
}
