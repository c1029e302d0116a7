// Makes a TIFF file fit for ITK. Left alone, ITK drops the pages that a truncated file has lost, reads integers of
// 32 bits (napari's labels) as zeros, refuses those of 64, cuts tiles to 8 bits, and turns a palette's indices into colours.
import { InputError, type Warn } from '../../base/input-error.js';
import { severalVolumes } from '../geometry.js';
import type { VoxelType } from '../stored-voxels.js';
import { damaged, unsupported } from '../volume-file.js';

const TAGS = {
  width: 256,
  bits: 258,
  compression: 259,
  colours: 262,
  orientation: 274,
  samples: 277,
  predictor: 317,
  tileWidth: 322,
  format: 339,
};
const [GREY, FLOAT, SIGNED, LONG] = [1, 3, 2, 4];
/** The bytes of a value, by the number of its type. */
const TYPE_BYTES = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8];
/** None, the fax codes, LZW, JPEG, deflate under both of its numbers, and PackBits. */
const COMPRESSIONS = [1, 2, 3, 4, 5, 7, 8, 32946, 32773];
const MAX_PAGES = 2 ** 16;

/** Reads and changes the tags of one page that hold a single number. */
interface Page {
  get(tag: keyof typeof TAGS): number | undefined;
  set(tag: keyof typeof TAGS, value: number): void;
}

/** Follows the chain of pages, and refuses a file in which it leads past the end. */
function pagesOf(file: string, bytes: Buffer): Page[] {
  const order = bytes[0] === 0x4d ? 'BE' : 'LE';
  const requireBytes = (end: number): void => {
    if (end > bytes.length) throw damaged(file, 'it ends before its last page');
  };
  const read = (at: number, length: number): number => {
    requireBytes(at + length);
    return length === 8 ? Number(bytes[`readBigUInt64${order}`](at)) : bytes[`readUInt${order}`](at, length);
  };
  if (!/^(II[*+]\0|MM\0[*+])/.test(bytes.toString('latin1', 0, 4))) throw damaged(file, 'it does not start as TIFF');
  // BigTIFF has wider counts and offsets.
  const [countBytes, offsetBytes] = read(2, 2) === 43 ? [8, 8] : [2, 4];
  const pages: Page[] = [];
  for (let at = read(offsetBytes, offsetBytes); at !== 0; at = read(at, offsetBytes)) {
    if (pages.length === MAX_PAGES) throw unsupported(file, `it has more than ${MAX_PAGES} pages`);
    const entries = new Map<number, number>();
    const end = at + countBytes + read(at, countBytes) * (4 + 2 * offsetBytes);
    for (at += countBytes; at < end; at += 4 + 2 * offsetBytes) {
      const length = (TYPE_BYTES[read(at + 2, 2)] ?? 0) * read(at + 4, offsetBytes);
      if (length > offsetBytes) requireBytes(read(at + 4 + offsetBytes, offsetBytes) + length);
      else if (length > 0) entries.set(read(at, 2), at);
    }
    pages.push({
      get(tag) {
        const entry = entries.get(TAGS[tag]);
        return entry && read(entry + 4 + offsetBytes, TYPE_BYTES[read(entry + 2, 2)]);
      },
      set(tag, value) {
        const entry = entries.get(TAGS[tag]);
        if (!entry) return;
        bytes[`writeUInt16${order}`](LONG, entry + 2);
        bytes[`writeUInt32${order}`](value, entry + 4 + offsetBytes);
      },
    });
  }
  return pages;
}

/** How the single bytes that ITK reads make up a TIFF's values. A pixel of one bit comes as 0 or 255. */
export interface ByteLayout {
  readonly type: VoxelType;
  readonly bigEndian: boolean;
  readonly isOneBit?: boolean;
}

/** Changes `bytes`. It returns a layout unless ITK then gives the values as they are. */
export function prepareTiff(file: string, bytes: Buffer): ByteLayout | undefined {
  const pages = pagesOf(file, bytes);
  if (pages.length === 0) throw damaged(file, 'it has no page');
  if (pages.some((page) => (page.get('samples') ?? 1) > 1)) {
    const remedy =
      "Save it in grey. tifffile takes 3 or 4 slices for colours unless it is given photometric='minisblack'.";
    throw new InputError({ file, problem: 'this TIFF is in colour', remedy });
  }
  // The stored numbers are meant, however a viewer is told to show them.
  for (const page of pages) {
    page.set('colours', GREY);
    page.set('orientation', 1);
    const compression = page.get('compression') ?? 1;
    if (!COMPRESSIONS.includes(compression)) throw unsupported(file, `its TIFF compression is number ${compression}`);
  }
  const [bits, format] = [pages[0].get('bits') ?? 1, pages[0].get('format')];
  if (![1, 8, 16, 32, 64].includes(bits) || (bits === 16 && format === FLOAT))
    throw unsupported(file, `its pixels have ${bits} bits`);
  const isTiled = pages.some((page) => page.get('tileWidth'));
  if (bits === 1) return { type: 'uint8', bigEndian: false, isOneBit: true };
  if (!isTiled && (bits < 32 || (bits === 32 && format === FLOAT))) return undefined;
  for (const page of pages) {
    if (bits > 8 && (page.get('predictor') ?? 1) > 1)
      throw unsupported(file, `its pixels of ${bits} bits are stored with a predictor`);
    for (const tag of ['width', 'tileWidth'] as const) page.set(tag, ((page.get(tag) ?? 0) * bits) / 8);
    page.set('bits', 8);
    page.set('format', 1);
  }
  const type = `${format === FLOAT ? 'float' : format === SIGNED ? 'int' : 'uint'}${bits}` as VoxelType;
  return { type, bigEndian: bytes[0] === 0x4d };
}

/** ImageJ, OME and tifffile describe in text what the pages stand for. ITK takes them all for slices. */
export function checkTiffDescription(file: string, description: string, pages: number, warn: Warn): void {
  const stated = (name: string): number => Number(new RegExp(`\\b${name}="?(\\d+)`).exec(description)?.[1] ?? 1);
  const shape = /"shape": \[([\d, ]+)\]/.exec(description)?.[1].split(',').map(Number) ?? [];
  const stacked = [...['slices', 'frames', 'channels', 'SizeZ', 'SizeT', 'SizeC'].map(stated), ...shape.slice(0, -2)];
  const lengths = stacked.filter((length) => length > 1);
  if (lengths.length > 1) throw severalVolumes(file, `${lengths.join(' × ')} pages`);
  if (stated('images') > pages)
    throw unsupported(file, `ImageJ has stored its ${stated('images')} slices without a page for each`);
  if (/^(spacing|unit)=|PhysicalSize[XYZ]=/m.test(description))
    warn(`${file}: the voxel size that ImageJ or OME noted in it is not read. For true distances, save it as NRRD.`);
}
