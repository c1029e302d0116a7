const BINS = 64;
/** Intensities are ranked to one part in this many of their range. */
const LEVELS = 2 ** 14;
/** The width of the kernel that smooths a histogram, in bins. */
const KERNEL_BINS = 2;
/** What every intensity gets besides its share of a histogram, so that one seen on neither side is undecided. */
const FLOOR = 0.05 / BINS;

/**
 * Each cell's chance, by its intensities alone, of belonging with the `like` cells and not the `unlike` ones. The
 * channels count as independent evidence. It is one half where either side has no cells.
 */
export function resemblance(
  channels: readonly Float64Array[],
  like: (cell: number) => boolean,
  unlike: (cell: number) => boolean,
): Float64Array {
  const chances = new Float64Array(channels[0].length).fill(0.5);
  for (const bins of channels.map(binned)) {
    const [own, other] = [density(bins, like), density(bins, unlike)];
    if (!own || !other) break;
    bins.forEach((bin, cell) => (chances[cell] = withEvidence(chances[cell], own[bin], other[bin])));
  }
  return chances;
}

/** Bayes' rule: a chance after an observation with these likelihoods for and against. */
export const withEvidence = (chance: number, pro: number, contra: number): number =>
  (chance * pro) / (chance * pro + (1 - chance) * contra);

/** Bins of equal population, so that bone or air nearby does not press all soft tissue into one. */
function binned(intensities: Float64Array): Uint8Array {
  let [least, most] = [Infinity, -Infinity];
  for (const value of intensities) {
    least = Math.min(least, value);
    most = Math.max(most, value);
  }
  const levelOf = (value: number): number =>
    most > least ? Math.floor(((value - least) / (most - least)) * LEVELS) : 0;
  const below = new Int32Array(LEVELS + 2);
  for (const value of intensities) below[levelOf(value) + 1]++;
  for (let level = 0; level <= LEVELS; level++) below[level + 1] += below[level];
  const bins = new Uint8Array(intensities.length);
  for (let cell = 0; cell < bins.length; cell++) {
    const level = levelOf(intensities[cell]);
    bins[cell] = (BINS * (below[level] + below[level + 1])) / (2 * bins.length);
  }
  return bins;
}

function density(bins: Uint8Array, counts: (cell: number) => boolean): Float64Array | null {
  const histogram = new Float64Array(BINS);
  for (let cell = 0; cell < bins.length; cell++) if (counts(cell)) histogram[bins[cell]]++;
  const smooth = histogram.map((_, bin) =>
    histogram.reduce((sum, count, other) => sum + count * Math.exp(-0.5 * ((bin - other) / KERNEL_BINS) ** 2), 0),
  );
  const total = smooth.reduce((sum, value) => sum + value);
  return total > 0 ? smooth.map((value) => value / total + FLOOR) : null;
}
