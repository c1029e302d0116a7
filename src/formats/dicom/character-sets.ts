// The character sets of DICOM (PS3.3, C.12.1.1.2), as the encodings that TextDecoder knows.
import { TextDecoder } from 'node:util';

/** By the number in a set's term, as in `ISO_IR 192`: its encoding, and the escape by which ISO 2022 switches to it. */
const SETS: Readonly<Record<string, readonly [encoding: string, escape?: string] | undefined>> = {
  100: ['latin1', '-A'],
  101: ['iso-8859-2', '-B'],
  109: ['iso-8859-3', '-C'],
  110: ['iso-8859-4', '-D'],
  126: ['iso-8859-7', '-F'],
  127: ['iso-8859-6', '-G'],
  138: ['iso-8859-8', '-H'],
  144: ['iso-8859-5', '-L'],
  148: ['iso-8859-9', '-M'],
  166: ['tis-620', '-T'],
  203: ['iso-8859-15', '-b'],
  13: ['shift_jis', ')I'],
  149: ['euc-kr', '$)C'],
  58: ['gbk', '$)A'],
  // This decoder reads its own escapes.
  87: ['iso-2022-jp'],
  192: ['utf-8'],
  18030: ['gb18030'],
  2312: ['gbk'],
  GBK: ['gbk'],
};

const ESCAPE = '\x1b';
const BY_ESCAPE = Object.values(SETS).flatMap((set) => (set?.[1] ? { encoding: set[0], escape: ESCAPE + set[1] } : []));

export type Decode = (bytes: Buffer) => string;

/** The decoder for a value of SpecificCharacterSet. */
export function decoderOf(terms = ''): Decode {
  const known = terms.match(/\d+|GBK/g)?.filter((term) => SETS[term]) ?? [];
  // Text starts in the first set, and escapes lead to the others.
  const decoder = new TextDecoder(SETS[known.includes('87') ? 87 : (known.at(0) ?? 100)]?.[0]);
  const decode: Decode = (bytes) => {
    if (!bytes.includes(ESCAPE)) return decoder.decode(bytes);
    const starts = BY_ESCAPE.map(({ escape }) => bytes.lastIndexOf(escape));
    const start = Math.max(...starts);
    if (start < 0) return decoder.decode(bytes);
    const { encoding: own, escape } = BY_ESCAPE[starts.indexOf(start)];
    return decode(bytes.subarray(0, start)) + new TextDecoder(own).decode(bytes.subarray(start + escape.length));
  };
  return decode;
}
