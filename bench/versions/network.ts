// A network with one hidden layer that says yes or no, trained by stochastic gradient descent.
import { range } from '../../src/base/collections.js';
import type { Random } from '../../src/base/random.js';

export interface Example {
  readonly inputs: Float32Array;
  readonly isYes: boolean;
}

export class Network {
  private readonly first: Float32Array;
  private readonly second: Float32Array;
  private readonly hidden: Float32Array;

  /** One of the inputs has to be constant, since the units have no bias of their own. */
  constructor(inputs: number, units: number, random: Random) {
    this.first = Float32Array.from(range(inputs * units), () => random.normal() / Math.sqrt(inputs));
    this.second = Float32Array.from(range(units), () => random.normal() / Math.sqrt(units));
    this.hidden = new Float32Array(units);
  }

  /** Above 0 for yes. */
  logit(inputs: Float32Array): number {
    const { first, second, hidden } = this;
    let logit = 0;
    for (let unit = 0, weight = 0; unit < hidden.length; unit++) {
      let sum = 0;
      for (let i = 0; i < inputs.length; i++) sum += first[weight++] * inputs[i];
      logit += second[unit] * (hidden[unit] = sum > 0 ? sum : 0);
    }
    return logit;
  }

  /** One step against the gradient of the cross entropy. */
  learn({ inputs, isYes }: Example, rate: number): void {
    const { first, second, hidden } = this;
    const step = rate * (Number(isYes) - 1 / (1 + Math.exp(-this.logit(inputs))));
    for (let unit = 0; unit < hidden.length; unit++) {
      if (hidden[unit] === 0) continue;
      for (let i = 0; i < inputs.length; i++) first[unit * inputs.length + i] += step * second[unit] * inputs[i];
      second[unit] += step * hidden[unit];
    }
  }
}
