// A workflow's options as one strict schema, from which its type, its checks and its JSON Schema all come.
import { z } from 'zod';
import { InputError, suggest } from '../base/input-error.js';
import { checked } from '../formats/yaml.js';
import type { SuiteInput } from '../suites/suite.js';

/** A type whose properties and lists, at any depth, are read-only. Functions and signals stay as they are. */
export type Frozen<Value> = Value extends ((...args: never[]) => unknown) | AbortSignal | ArrayBufferView
  ? Value
  : Value extends object
    ? { readonly [Key in keyof Value]: Frozen<Value[Key]> }
    : Value;

/** Spellings of earlier releases, each with today's. */
type Respellings<Shape> = Readonly<Record<string, keyof Shape & string>>;

type WithRespellings<Shape extends z.ZodRawShape, Old extends Respellings<Shape>> = Shape & {
  [Key in keyof Old]: z.ZodOptional<Shape[Old[Key]]>;
};

export class Options<Shape extends z.ZodRawShape, const Old extends Respellings<Shape> = Record<never, never>> {
  /** Takes the earlier spellings too, and marks them as deprecated. */
  readonly schema: z.ZodObject<WithRespellings<Shape, Old>, z.core.$strict>;

  constructor(
    readonly shape: Shape,
    readonly respellings: Old = {} as Old,
  ) {
    const old = Object.entries(respellings).map(([key, today]) => [
      key,
      z.optional(shape[today]).meta({ deprecated: true, description: `An earlier spelling of ${today}` }),
    ]);
    this.schema = z.strictObject({ ...shape, ...Object.fromEntries(old) }) as unknown as typeof this.schema;
  }

  /** The options in today's spelling, or an InputError. An option that is undefined counts as not given. */
  read(given: unknown = {}): z.output<z.ZodObject<Shape>> {
    const names = Object.keys(this.shape);
    if (typeof given !== 'object' || given === null || Array.isArray(given)) {
      throw new InputError({ problem: 'the options are no object', remedy: `Its keys are: ${names.join(', ')}.` });
    }
    const spelled = new Map<string, unknown>();
    for (const [written, value] of Object.entries(given).filter(([, value]) => value !== undefined)) {
      const key = Object.hasOwn(this.respellings, written) ? this.respellings[written] : written;
      if (!names.includes(key))
        throw new InputError({ problem: `there is no option "${key}"`, remedy: suggest(key, names) });
      if (spelled.has(key))
        throw new InputError({ problem: `the option ${key} is given in two spellings`, remedy: 'Keep one.' });
      spelled.set(key, value);
    }
    return checked(
      z.strictObject(this.shape),
      Object.fromEntries(spelled),
      'See docs/api.md, or the --help of the command.',
    );
  }
}

/** A caller may build the options up key by key, and pass lists that are read-only. A suite's keys keep their types. */
type Passed<Input> = {
  [Key in keyof Input]: Key extends keyof SuiteInput
    ? [Input[Key], SuiteInput[Key]] extends [SuiteInput[Key], Input[Key]]
      ? Input[Key]
      : Frozen<Input[Key]>
    : Frozen<Input[Key]>;
};

/** What a caller may pass. */
export type Given<Of extends { readonly schema: z.ZodType }> = Passed<z.input<Of['schema']>>;

/** What a workflow works with, once its options are read. */
export type Read<Of extends { read(given: unknown): unknown }> = ReturnType<Of['read']>;

/** What a workflow returns, and its `--json` prints. */
export type Returned<Result extends z.ZodType> = Frozen<z.output<Result>>;

/** A library function's options and result. The build writes a JSON Schema of each that a file in this folder exports. */
export class WorkflowSchema {
  /** `name` is the function's. `options` is null where it takes none. */
  constructor(
    readonly name: string,
    readonly options: { readonly schema: z.ZodType } | null,
    readonly result: z.ZodType,
  ) {}
}
