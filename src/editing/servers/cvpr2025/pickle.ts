// Writes Python's pickle format, protocol 2, for the few kinds of value that prompts consist of. Nothing here reads it.

/** Numbers are whole and fit in 32 bits. */
export type Picklable = null | number | string | readonly Picklable[] | { readonly [key: string]: Picklable };

const codes = (text: string): Buffer => Buffer.from(text, 'latin1');
const int32 = (value: number): Uint8Array => new Uint8Array(Int32Array.of(value).buffer);

function partsOf(value: Picklable): Uint8Array[] {
  if (value === null) return [codes('N')];
  if (typeof value === 'number') return [codes('J'), int32(value)];
  if (typeof value === 'string') return [codes('X'), int32(Buffer.byteLength(value)), Buffer.from(value)];
  // An empty list or dict, a mark, the items, and the code that moves all since the mark into it.
  if (Array.isArray(value)) return [codes(']('), ...value.flatMap(partsOf), codes('e')];
  return [codes('}('), ...Object.entries(value).flat().flatMap(partsOf), codes('u')];
}

/** A pickle that loads as `numpy.array(items, "O")`, in every version of NumPy. */
export const pickledObjectArray = (items: readonly Picklable[]): Buffer =>
  Buffer.concat([codes('\x80\x02cnumpy\narray\n'), ...partsOf(items), ...partsOf('O'), codes('\x86R.')]);
