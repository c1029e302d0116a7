// Checks against the JSON Schemas that the package ships.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { expect } from 'vitest';
import { ROOT } from './cli.js';

/** A shipped schema lets later releases add fields. Here every field has to be described. */
const closed = (_key: string, value: Record<string, unknown> | null) =>
  value?.type === 'object' && value.properties ? { additionalProperties: false, ...value } : value;

/** Asserts that a value fits a schema, such as `measure.result` or `error`. */
export function expectToFit(schema: string, value: unknown) {
  const json = JSON.parse(readFileSync(join(ROOT, `dist/schemas/${schema}.schema.json`), 'utf8'), closed);
  const validate = new Ajv({ strict: false, allErrors: true }).compile(json);
  validate(value);
  expect(validate.errors ?? []).toEqual([]);
}
