// A 2D classifier under metamorphic test: its label must not change from a source that it gets right.
import { dirname, resolve } from 'node:path';
import { lazy } from '../../base/collections.js';
import { InputError, type Warn } from '../../base/input-error.js';
import { largest, median } from '../../base/summary-statistics.js';
import { openImage, readImage } from '../../formats/read.js';
import { readTable, type TableRow } from '../../formats/table.js';
import { fromDense } from '../../volume/dense.js';
import { plainGrid, voxelsIn } from '../../volume/grid.js';
import type { Image } from '../../volume/image.js';
import type { Mask } from '../../volume/mask.js';
import type { ClassifierHost } from './classifier-host.js';
import { changedPicture, type Breach, type Subject } from './engine.js';
import { splitIntoParts } from './parts.js';
import type { SourceScene } from './relation.js';

/** A picture whose label is known. */
export interface LabelledPicture {
  readonly name: string;
  readonly file: string;
  readonly label: string;
  /** Into how many parts its object is split. */
  readonly parts: number;
  /** Misreading it is a failure, where otherwise it is only left out. */
  readonly isRequired: boolean;
}

const DEFAULT_PARTS = 3;
const MOST_PARTS = 20;
const MOST_PIXELS = 2048 ** 2;

async function pictureOf(table: string, row: TableRow, warn: Warn): Promise<LabelledPicture> {
  const refuse = (problem: string, remedy: string): never => {
    throw new InputError({ file: `${table}:${row.line}`, problem, remedy });
  };
  const [name, label, parts] = [row.get('image'), row.get('label'), Number(row.get('parts') || DEFAULT_PARTS)];
  if (!name || !label) refuse(`the ${name ? 'label' : 'image'} is missing`, 'Fill it in, or delete the row.');
  if (!Number.isInteger(parts) || parts < 1 || parts > MOST_PARTS) {
    refuse(`parts is "${row.get('parts')}"`, `Give a whole number from 1 to ${MOST_PARTS}, or leave it empty.`);
  }
  const file = resolve(dirname(table), name);
  const { size } = (await openImage(file, warn)).grid;
  if (size[2] > 1 || Math.min(size[0], size[1]) < 2 || voxelsIn(size) > MOST_PIXELS) {
    refuse(`${name} is ${size.join(' × ')}`, `Give a 2D picture of at most ${MOST_PIXELS} pixels.`);
  }
  return { name, label, parts, file, isRequired: /^(yes|true|1|x)$/i.test(row.get('required')) };
}

/** Reads a table with the columns `image`, `label` and, optionally, `parts` and `required`. Paths start from its folder. */
export async function readPictures(table: string, warn: Warn): Promise<LabelledPicture[]> {
  const pictures: LabelledPicture[] = [];
  for (const row of readTable(table, ['image', 'label']).rows) pictures.push(await pictureOf(table, row, warn));
  if (pictures.length > 0) return pictures;
  throw new InputError({ file: table, problem: 'the table has no rows', remedy: 'Add a row for each picture.' });
}

/** The pixels that stand out from the background, whether lighter or darker. The top and bottom rows tell which it is. */
function inkOf({ size, data }: Image): Mask {
  const background = median([...data.subarray(0, size[0]), ...data.subarray(-size[0])]);
  const contrasts = Array.from(data, (value) => Math.abs(value - background));
  const least = 0.4 * largest(contrasts);
  return fromDense(
    Uint8Array.from(contrasts, (contrast) => Number(contrast > least)),
    size,
  );
}

export function pictureScene(image: Image, parts: number, seed: number): SourceScene {
  const [grid, object] = [plainGrid(image.size), inkOf(image)];
  return { seed, grid, image, object, parts: lazy(() => splitIntoParts(object, grid, parts)), edit: null };
}

interface Misreading extends Breach {
  readonly failed: boolean;
}

export async function classifierSubject(
  program: string,
  host: ClassifierHost,
  picture: LabelledPicture,
  seed: number,
): Promise<Subject<Image, Misreading>> {
  const scene = pictureScene(await readImage(await openImage(picture.file, () => undefined)), picture.parts, seed);
  return {
    program,
    source: picture.name,
    scene,
    make: (changes) => changedPicture(scene, changes).image,
    async check(image) {
      const reading = await host.classify(image);
      if ('failure' in reading) return { summary: reading.failure, symptom: `fails on ${picture.label}`, failed: true };
      const summary = `${picture.label} is read as ${reading.label}`;
      return reading.label === picture.label ? null : { summary, symptom: summary, failed: false };
    },
  };
}
