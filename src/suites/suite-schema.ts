// Run by the build: writes the JSON Schema with which text editors complete and check a suite.
import { writeFileSync } from 'node:fs';
import { z } from 'zod';
import { packageFile } from '../base/package.js';
import { suiteSchema } from './suite.js';

const schema = z.toJSONSchema(suiteSchema, { io: 'input', target: 'draft-7' });
writeFileSync(packageFile('dist/suite.schema.json'), `${JSON.stringify(schema, null, 2)}\n`);
