import type { z } from 'zod';
import { nonsense, parsedOrUndefined, wordsOf, type Reply } from './http.js';

/** A reply's JSON, from its body or from `text`, which must fit `schema`. */
export function jsonOf<Schema extends z.ZodType>(reply: Reply, schema: Schema, text?: string): z.output<Schema> {
  const body = text === undefined ? reply.body : Buffer.from(text);
  const value = parsedOrUndefined(body.toString());
  if (value === undefined) throw nonsense(reply, `it is not JSON: ${wordsOf({ body })}`);
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const field = error.issues[0].path.join('.');
  throw nonsense(reply, `${field ? `"${field}" is missing or wrong in` : 'it is'} ${wordsOf({ body })}`);
}
