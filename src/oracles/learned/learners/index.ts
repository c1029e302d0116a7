import type { Examples } from '../examples.js';
import type { Learned } from '../prediction.js';
import type { TrainingSettings } from '../settings.js';
import { c45 } from './c45.js';
import { cart } from './cart.js';
import { forest } from './forest.js';
import { part } from './part.js';
import { ripper } from './ripper.js';

export const RULE_LEARNERS = { c45, part, ripper, cart };

export function learn(examples: Examples, settings: Omit<TrainingSettings, 'attributes' | 'select'>): Learned {
  const { learner } = settings;
  return learner === 'forest' ? forest(examples, settings) : { rules: RULE_LEARNERS[learner](examples, settings) };
}
