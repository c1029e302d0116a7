// Values with typed arrays in them, such as masks and images, as bytes that compress well.
// The bytes are one line of JSON, and then each array in turn.
import type { GridSize } from '../../src/volume/grid.js';
import type { Mask } from '../../src/volume/mask.js';
import { bitsOf, maskOfBits } from '../../src/volume/packed.js';

const ARRAY_TYPES = {
  Uint8Array,
  Int8Array,
  Uint16Array,
  Int16Array,
  Uint32Array,
  Int32Array,
  Float32Array,
  Float64Array,
};
type ArrayName = keyof typeof ARRAY_TYPES;
type TypedArray = InstanceType<(typeof ARRAY_TYPES)[ArrayName]>;

/** What the JSON has in the place of a typed array, and of a packed mask. */
type ArrayStandIn = { readonly $array: ArrayName; readonly length: number };
type MaskStandIn = { readonly $bits: Uint8Array; readonly size: GridSize };

const NEWLINE = 10;

/** Each item's first byte, then each second byte and so on, as differences: neighbouring values are alike. */
function toPlanes(array: TypedArray): Uint8Array {
  const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
  const planes = new Uint8Array(bytes.length);
  const width = array.BYTES_PER_ELEMENT;
  for (let plane = 0, out = 0, previous = 0; plane < width; plane++) {
    for (let at = plane; at < bytes.length; at += width) {
      planes[out++] = bytes[at] - previous;
      previous = bytes[at];
    }
  }
  return planes;
}

function fromPlanes(planes: Uint8Array, array: TypedArray): void {
  const bytes = new Uint8Array(array.buffer);
  const width = array.BYTES_PER_ELEMENT;
  for (let plane = 0, from = 0, previous = 0; plane < width; plane++) {
    for (let at = plane; at < bytes.length; at += width) previous = bytes[at] = (previous + planes[from++]) & 255;
  }
}

/** JSON's values and typed arrays, as chunks to be joined. */
export function pack(value: unknown): Uint8Array[] {
  const arrays: Uint8Array[] = [];
  const json = JSON.stringify(value, (_, item: unknown) => {
    const bits = bitsOf(item as Mask);
    // Bits that were read from a file may be a Buffer, which JSON would turn into a list.
    if (bits) return { $bits: new Uint8Array(bits), size: (item as Mask).size };
    if (!ArrayBuffer.isView(item)) return item;
    const array = item as TypedArray;
    arrays.push(toPlanes(array));
    return { $array: array[Symbol.toStringTag], length: array.length };
  });
  return [new TextEncoder().encode(`${json}\n`), ...arrays];
}

export function unpack(bytes: Uint8Array): unknown {
  let next = bytes.indexOf(NEWLINE) + 1;
  const json = new TextDecoder().decode(bytes.subarray(0, next));
  return JSON.parse(json, (_, item: unknown) => {
    if (typeof item !== 'object' || item === null) return item;
    const standIn = item as ArrayStandIn | MaskStandIn;
    if ('$bits' in standIn) return maskOfBits(standIn.$bits, standIn.size);
    if (!('$array' in standIn)) return item;
    const array = new ARRAY_TYPES[standIn.$array](standIn.length);
    fromPlanes(bytes.subarray(next, (next += array.byteLength)), array);
    return array;
  });
}
