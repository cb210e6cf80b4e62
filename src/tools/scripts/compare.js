// A comparison's plots: how the frame times of each side are distributed.

/** @typedef {{ shares: number[], tailMs: number[] }} Side */

/** @type {{ barMs: number, tailDecades: number, sides?: Side[] }} */
const comparison = readData();
const SIDE_NAMES = ["base", "new"];

/** @param {number} share */
const sayPercent = (share) => `${Number((100 * share).toPrecision(share > 0.9 ? 4 : 2))}%`;

/** @param {Side[]} sides */
function addDistributions(sides) {
  const { barMs } = comparison;
  const bars = sides[0].shares.length;
  return new Plot("distributions", "Frames by length, in all runs", 190, (plot) => {
    plot.scale(0, 1.05 * largest(sides.flatMap(({ shares }) => shares)), sayPercent);
    plot.axis(0, bars * barMs, sayMs);
    sides.forEach(({ shares }, side) => {
      shares.forEach((share, i) =>
        plot.bar(i / bars, (i + 1) / bars, 0, share, `${PALETTE[side]}55`));
      plot.line(shares, PALETTE[side]);
    });
  }, (share) => {
    const i = Math.floor(share * bars);
    return [`${sayMs(i * barMs)} ${i + 1 < bars ? `to ${sayMs((i + 1) * barMs)}` : "and more"}`,
      ...sides.map(({ shares }, side) => `${SIDE_NAMES[side]} ${sayPercent(shares[i])}`)]
      .join("\n");
  });
}

/** The axis stretches the slowest frames, which a histogram hides. @param {Side[]} sides */
function addPercentiles(sides) {
  const { tailDecades } = comparison;
  /** @param {number} decades */
  const sayRank = (decades) => sayPercent(1 - 10 ** -decades);
  return new Plot("distributions", "Frame time by percentile", 190, (plot) => {
    plot.scale(0, 1.05 * largest(sides.flatMap(({ tailMs }) => tailMs)), sayMs);
    plot.axis(0, tailDecades, (decades) => Number.isInteger(decades) ? sayRank(decades) : "");
    sides.forEach(({ tailMs }, side) => plot.line(tailMs, PALETTE[side]));
  }, (share) => [sayRank(share * tailDecades), ...sides.map(({ tailMs }, side) =>
    `${SIDE_NAMES[side]} ${sayMs(tailMs[Math.floor(share * tailMs.length)])}`)].join("\n"));
}

if (comparison.sides) {
  for (const plot of [addDistributions(comparison.sides), addPercentiles(comparison.sides)]) {
    SIDE_NAMES.forEach((name, side) => plot.legend(name, PALETTE[side]));
  }
}
