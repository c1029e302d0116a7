/** What recordings and simulated users are compared by: the share of actions for which something holds, or a median. */
export const TRAITS = {
  same_error: { isShare: true, title: 'Takes the same error as the recording' },
  same_slice: { isShare: true, title: 'Also draws in the same slice, or beside it' },
  largest_error: { isShare: true, title: 'Takes the largest error' },
  keeps_view: { isShare: true, title: 'Stays in the view' },
  off_outline_mm: { isShare: false, title: "Distance of a sketch, lasso or box from an expert's, in mm" },
  click_depth: { isShare: false, title: "A click's depth ÷ the piece's mean depth" },
  click_miss: { isShare: true, title: 'Clicks that miss the error' },
  scribble_length: { isShare: false, title: "A scribble's length ÷ the piece's longer side" },
  seconds: { isShare: false, title: 'Seconds for an action' },
} as const;

export type Trait = keyof typeof TRAITS;

export const TRAIT_KEYS = Object.keys(TRAITS) as Trait[];
