// Reads a YAML file against a schema, forgiving what can only mean one thing, and naming the line of what cannot.
import { isMap, isNode, isScalar, LineCounter, parseDocument, type Document } from 'yaml';
import { z } from 'zod';
import { readText } from '../base/files.js';
import { InputError, messageOf, nearestName, suggest } from '../base/input-error.js';
import { spelling } from './spelling.js';

type Path = readonly PropertyKey[];
type Shape = z.core.JSONSchema.BaseSchema;

/** Where a value stands: `file:line`, or nothing for a value that came from code or flags. */
type Locate = (path: Path) => string | undefined;

const LIMIT_MB = 16;

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const pathText = (path: Path): string =>
  path.map((part, i) => (typeof part === 'number' ? `[${part}]` : `${i > 0 ? '.' : ''}${String(part)}`)).join('');

const alternatives = (shape: Shape | boolean | undefined): Shape[] =>
  typeof shape === 'object' ? ((shape.anyOf ?? shape.oneOf)?.flatMap(alternatives) ?? [shape]) : [];

/**
 * Brings a value to the form that one of `shapes` asks for: keys and choices in any letter case, a single item for a
 * list, `007` as text, `yes` as true, a key without a value as no key. An unknown key is refused.
 */
function conform(value: unknown, shapes: readonly Shape[], path: Path, document: Document, locate: Locate): unknown {
  const ofType = (...types: string[]): Shape[] =>
    shapes.filter(({ type }) => [type ?? []].flat().some((each) => types.includes(each)));
  const items = ofType('array').flatMap((shape) => alternatives(shape.items as Shape | undefined));
  if (Array.isArray(value)) {
    return value.flatMap((item, i) => (item === null ? [] : [conform(item, items, [...path, i], document, locate)]));
  }
  if (shapes.length > 0 && ofType('array').length === shapes.length)
    return [conform(value, items, path, document, locate)];

  if (isRecord(value)) {
    const objects = ofType('object');
    const valid = [...new Set(objects.flatMap(({ properties = {} }) => Object.keys(properties)))];
    const free = objects.flatMap(({ additionalProperties }) => alternatives(additionalProperties));
    const conformed = new Map<string, unknown>();
    for (const [written, child] of Object.entries(value)) {
      const key = valid.find((name) => spelling(name) === spelling(written)) ?? written;
      const file = (): string | undefined => locate([...path, written]);
      if (objects.length > 0 && free.length === 0 && !valid.includes(key)) {
        throw new InputError({
          file: file(),
          problem: `there is no key "${written}"`,
          remedy: suggest(written, valid),
        });
      }
      if (conformed.has(key))
        throw new InputError({ file: file(), problem: `"${key}" stands twice`, remedy: 'Keep one.' });
      const own = valid.includes(key) ? objects.flatMap(({ properties }) => alternatives(properties?.[key])) : free;
      if (child !== null) conformed.set(key, conform(child, own, [...path, written], document, locate));
    }
    return Object.fromEntries(conformed);
  }

  if (typeof value === 'string') {
    const choice = shapes
      .flatMap((shape) => shape.enum ?? [])
      .find((each) => spelling(String(each)) === spelling(value));
    if (choice !== undefined || ofType('string').length > 0) return choice ?? value;
    if (ofType('boolean').length > 0 && /^(true|yes|on|false|no|off)$/i.test(value)) return /^(t|y|on)/i.test(value);
    return value.trim() !== '' && Number.isFinite(Number(value)) ? Number(value) : value;
  }
  const fits = ofType(typeof value, typeof value === 'number' ? 'integer' : '').length > 0;
  const node = document.getIn(path, true);
  return !fits && ofType('string').length > 0 ? (isScalar(node) && node.source) || String(value) : value;
}

/** Of a union's complaints, that of the alternative which the value came closest to. */
function mostTelling(issue: z.core.$ZodIssue): Pick<z.core.$ZodIssue, 'path' | 'message'> {
  if (issue.code === 'invalid_value' && typeof issue.input === 'string') {
    return { path: issue.path, message: `${issue.message}, but found ${JSON.stringify(issue.input)}` };
  }
  if (issue.code !== 'invalid_union') return issue;
  const near = issue.errors.filter(
    (issues) => !issues.some(({ code, path }) => code === 'invalid_type' && path.length === 0),
  );
  const closest = near.toSorted((a, b) => a.length - b.length).at(0);
  if (!closest) return { path: issue.path, message: 'it has the wrong form' };
  const { path, message } = mostTelling(closest[0]);
  return { path: [...issue.path, ...path], message };
}

/** Our words for a missing value and for an unknown key. Other faults keep those of zod. */
function plainMessage(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'it is missing';
  if (issue.code !== 'unrecognized_keys' || !(issue.inst instanceof z.ZodObject)) return undefined;
  const [key] = issue.keys;
  return `there is no key "${key}" (did you mean "${nearestName(key, Object.keys(issue.inst.shape))}"?)`;
}

/** A value as its schema parses it, or an InputError for its first fault. */
export function checked<Output>(schema: z.ZodType<Output>, value: unknown, remedy: string, locate?: Locate): Output {
  const result = schema.safeParse(value, {
    reportInput: true,
    error: plainMessage,
  });
  if (result.success) return result.data;
  const { path, message } = mostTelling(result.error.issues[0]);
  const cause = message.replace(/^(Invalid (input|option)|Too \w+): /, '');
  throw new InputError({
    file: locate?.(path),
    problem: path.length > 0 ? `${pathText(path)}: ${cause}` : cause,
    remedy,
  });
}

/** The place of the deepest key or item along a path that the document has. */
function offsetOf(document: Document, path: Path): number {
  let [node, offset]: [unknown, number] = [document.contents, document.contents?.range?.[0] ?? 0];
  for (const part of path) {
    const pair = isMap(node)
      ? node.items.find(({ key }) => spelling(String(key)) === spelling(String(part)))
      : undefined;
    node = pair ? pair.value : (node as { items?: unknown[] } | null)?.items?.[Number(part)];
    const found = pair ? pair.key : node;
    if (isNode(found)) offset = found.range?.[0] ?? offset;
  }
  return offset;
}

/** Text that is copied from a web page has no-break spaces, where YAML would take them for a part of a key. */
const withPlainSpaces = (text: string): string =>
  text.replace(/^[ \u00a0-]+|[:,]\u00a0/gm, (found) => found.replaceAll('\u00a0', ' '));

export function readYaml<Output>(file: string, schema: z.ZodType<Output>, remedy: string): Output {
  const lineCounter = new LineCounter();
  const text = withPlainSpaces(readText(file, LIMIT_MB).replace(/\r\n?/g, '\n'));
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false });
  const at = (offset: number): string => `${file}:${lineCounter.linePos(offset).line}`;
  const notYaml = (where: string, cause: string): InputError =>
    new InputError({
      file: where,
      problem: `this is not valid YAML (${cause})`,
      remedy: 'Indent with spaces, and put text that holds ": " or "#", or begins with "*" or "{", in single quotes.',
    });
  if (document.errors.length > 0) throw notYaml(at(document.errors[0].pos[0]), document.errors[0].message);
  let value: unknown;
  try {
    value = document.toJS();
  } catch (error) {
    throw notYaml(file, messageOf(error));
  }
  if (!isRecord(value))
    throw new InputError({ file, problem: `the file ${value === null ? 'is empty' : 'holds no keys'}`, remedy });
  const locate: Locate = (path) => at(offsetOf(document, path));
  const shape = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  return checked(schema, conform(value, alternatives(shape), [], document, locate), remedy, locate);
}
