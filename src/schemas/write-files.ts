// Run by the build: writes the JSON Schemas of a suite, of an error, and of each workflow's options and result.
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { z } from 'zod';
import { packageFile } from '../base/package.js';
import { suiteSchema } from '../suites/suite.js';
import { errorSchema } from './error.js';
import { WorkflowSchema } from './options.js';

/** Callbacks and signals have no form in JSON. */
function withoutCallbacks(schema: z.ZodType): z.ZodType {
  if (!(schema instanceof z.ZodObject)) return schema;
  const isCallback = (field: unknown): boolean =>
    field instanceof z.ZodOptional && field.unwrap() instanceof z.ZodCustom;
  const fields = Object.entries(schema.shape).filter(([, field]) => !isCallback(field));
  return z.strictObject(Object.fromEntries(fields));
}

/** As an input, a result's schema allows further fields, so it also holds for what a later release adds. */
function write(file: string, schema: z.ZodType): void {
  const json = z.toJSONSchema(schema, { io: 'input', target: 'draft-7' });
  writeFileSync(packageFile(`dist/${file}.schema.json`), `${JSON.stringify(json, null, 2)}\n`);
}

const sources = readdirSync(packageFile('src/schemas')).filter((name) => name !== 'write-files.ts');
const modules: object[] = await Promise.all(sources.map((name) => import(`./${name.replace(/\.ts$/, '.js')}`)));

rmSync(packageFile('dist/schemas'), { recursive: true, force: true });
mkdirSync(packageFile('dist/schemas'));
write('suite', suiteSchema);
write('schemas/error', errorSchema);
for (const workflow of modules.flatMap(Object.values).filter((each) => each instanceof WorkflowSchema)) {
  if (workflow.options) write(`schemas/${workflow.name}.options`, withoutCallbacks(workflow.options.schema));
  write(`schemas/${workflow.name}.result`, workflow.result);
}
