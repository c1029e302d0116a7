// The figures of trials, as a part of other results. They are defined beside the code that works them out.
export { summarySchema, trialFiguresSchema, type Summary, type TrialFigures } from '../runs/figures-schema.js';
