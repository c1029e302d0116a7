// The gate's verdict, as a part of other results. It is defined beside the gate, whose types come from it.
export { findingSchema, placeSchema, verdictSchema } from '../gate/verdict-schema.js';
