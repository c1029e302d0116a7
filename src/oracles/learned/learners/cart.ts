// CART by the Gini index, without pruning, through ml-cart.
import { createRequire } from 'node:module';
import { lazy } from '../../../base/collections.js';
import { classCounts, type Examples } from '../examples.js';
import { majorityRule, type Condition, type Learner, type Rule } from '../rules.js';
import { conditionsOf, sidesOf } from './tree.js';

/** A node of ml-cart, which has no typings. Values below `splitValue` go left; a leaf has no children. */
interface CartNode {
  readonly left?: CartNode;
  readonly right?: CartNode;
  readonly splitColumn: number;
  readonly splitValue: number;
}

interface MlCart {
  readonly DecisionTreeClassifier: new (options: { minNumSamples: number }) => {
    readonly root: CartNode;
    train(rows: number[][], labels: number[]): void;
  };
}

const mlCart = lazy(() => createRequire(import.meta.url)('ml-cart') as MlCart);

/** How a tree of ml-cart is turned into leaves. */
export interface Trimming {
  readonly minLeaf: number;
  /** Whether a subtree whose leaves all give one class becomes a leaf. That loses their differing probabilities. */
  readonly joinsAlike: boolean;
  /** Tells whether a split may stay, given the class counts of its low and its high side. By default any may. */
  readonly allows?: (attribute: string, low: readonly number[], high: readonly number[]) => boolean;
}

/** Grows a tree. Its leaves can then be had for `minLeaf`, or for any larger one. */
export function grownTree(examples: Examples, minLeaf: number): (trimming: Trimming) => Rule[] {
  const { columns, rows, labels } = examples;
  if (columns.length === 0) return () => [majorityRule([], examples)];
  const classifier = new (mlCart().DecisionTreeClassifier)({ minNumSamples: 2 * minLeaf - 1 });
  classifier.train(
    rows.map((row) => columns.map(({ values }) => values[row])),
    rows.map((row) => labels[row]),
  );
  return (trimming) => leavesOf(classifier.root, examples, trimming, []);
}

export const cart: Learner = (examples, { minLeaf }) => grownTree(examples, minLeaf)({ minLeaf, joinsAlike: true });

/** ml-cart has no smallest leaf. A split that cuts off too few rows, or may not stay, gives way to its larger side. */
function leavesOf(node: CartNode, examples: Examples, trimming: Trimming, path: readonly Condition[]): Rule[] {
  const { left, right, splitColumn, splitValue } = node;
  if (!left || !right) return [majorityRule(path, examples)];
  const column = examples.columns[splitColumn];
  const { rows, values } = column;
  const below = rows.filter((row) => values[row] < splitValue).length;
  const countsOf = (from: number, to?: number): number[] => classCounts(examples, rows.slice(from, to));
  const isTooSmall = Math.min(below, rows.length - below) < trimming.minLeaf;
  if (isTooSmall || trimming.allows?.(column.name, countsOf(0, below), countsOf(below)) === false) {
    return leavesOf(2 * below > rows.length ? left : right, examples, trimming, path);
  }
  const [low, high] = [values[rows[below - 1]], values[rows[below]]];
  const split = { column, threshold: (low + high) / 2 < high ? (low + high) / 2 : low };
  const sides = sidesOf(examples, split);
  const leaves = conditionsOf(split).flatMap((step, side) =>
    leavesOf([left, right][side], sides[side], trimming, [...path, step]),
  );
  const areAlike = leaves.every(({ label }) => label === leaves[0].label);
  return trimming.joinsAlike && areAlike ? [majorityRule(path, examples)] : leaves;
}
