import { z } from 'zod';

const problem = z.object({
  file: z.string().nullable().describe('The file at fault, with :LINE where that is known; null for a flag'),
  cause: z.string(),
  remedy: z.string(),
});

export const errorSchema = z
  .object({
    error: problem.extend({
      message: z.string().describe('The whole text, as it is printed to stderr'),
      problems: z.array(problem).describe('Every problem that was found; the fields above are those of the first'),
    }),
  })
  .describe('What --json prints for bad input');
