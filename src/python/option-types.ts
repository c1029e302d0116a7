// Python's types for the keyword arguments, from the JSON Schemas that the build has written.
import { readFileSync } from 'node:fs';
import { packageFile } from '../base/package.js';

interface Schema {
  readonly type?: string | readonly string[];
  readonly enum?: readonly unknown[];
  readonly anyOf?: readonly Schema[];
  readonly items?: Schema;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly description?: string;
  readonly deprecated?: boolean;
}

const SIMPLE_TYPES: Record<string, string> = {
  // The schemas do not say which texts are paths.
  string: 'str | PathLike[str]',
  integer: 'int',
  number: 'float',
  boolean: 'bool',
  object: 'Mapping[str, Any]',
};

/** These may hold editor objects, of which the schemas know nothing. */
const EDITOR_TYPES: Record<string, string> = { editors: 'Sequence[Any]', base_editor: 'Any' };

function typeOf({ type, enum: values, anyOf, items = {} }: Schema): string {
  if (anyOf) return [...new Set(anyOf.map(typeOf))].join(' | ');
  if (values?.every((value) => typeof value === 'string')) return `Literal${JSON.stringify(values)}`;
  return type === 'array' ? `Sequence[${typeOf(items)}]` : (SIMPLE_TYPES[String(type)] ?? 'Any');
}

/** Each function, with the options that Python takes as arguments of their own, or not at all. */
const OWN_ARGUMENTS = { run: ['suite'], testSuite: ['suite'], replay: ['run', 'step', 'editor', 'debug'], measure: [] };

function classOf(name: string, leftOut: readonly string[]): string {
  const schema: Schema = JSON.parse(readFileSync(packageFile(`dist/schemas/${name}.options.schema.json`), 'utf8'));
  const fields = Object.entries(schema.properties ?? {})
    .filter(([key, { deprecated }]) => /^\w+$/.test(key) && !deprecated && !leftOut.includes(key))
    .map(([key, field]) => {
      const type = EDITOR_TYPES[key] ?? typeOf(field);
      return `    ${key}: ${type} | None\n    ${JSON.stringify(field.description ?? '')}\n`;
    });
  return `class ${name[0].toUpperCase()}${name.slice(1)}Options(TypedDict, total=False):\n${fields.join('')}`;
}

/** The text of segsim/_options.pyi. */
export const optionTypes = (): string =>
  [
    '# Written by `npm run wheel`, from the JSON Schemas of the options.',
    'from collections.abc import Mapping, Sequence\nfrom os import PathLike\nfrom typing import Any, Literal, TypedDict',
    ...Object.entries(OWN_ARGUMENTS).map(([name, leftOut]) => classOf(name, leftOut)),
  ].join('\n\n');
