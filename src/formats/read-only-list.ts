import { z } from 'zod';

/** The schema of a list whose type is read-only, so that the program's own lists fit it without a copy. */
export const list = <Item extends z.ZodType>(item: Item): z.ZodReadonly<z.ZodArray<Item>> => z.array(item).readonly();
