/** The gated figures by their names in `effects`, each with its name in a sentence. */
export const FIGURE_WORDS = {
  jaccard: 'mean jaccard',
  hausdorff: 'mean hausdorff',
  start_jaccard: "jaccard of the editor's own start",
  jaccard_falls: 'sum of falls in jaccard per trial',
  hausdorff_rises: 'sum of rises in hausdorff per trial',
  idle_steps: 'number of steps per trial that mend nothing',
  stray_steps: 'number of steps per trial that leave a stray part',
  forgetful_steps: 'number of steps per trial that undo an earlier input',
  collateral_mm3: "volume per trial that a label loses to other labels' edits",
  lockstep_gain: "gain of a step on the base's own inputs",
} as const;

export type FigureName = keyof typeof FIGURE_WORDS;

export const figureWords = (measure: string): string =>
  Object.hasOwn(FIGURE_WORDS, measure) ? FIGURE_WORDS[measure as FigureName] : measure;
