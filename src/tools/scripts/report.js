// A report's smaller plots, and the page as a whole.

/** @param {Frames} frames */
function addHistogram({ histogram, barMs, budgetMs }) {
  const bars = histogram.length;
  // By powers of ten, or the rare long frames that matter most would not show.
  /** @param {number} count */
  const heightOf = (count) => count > 0 ? Math.log10(count) + 1 : 0;
  new Plot("histogram", "Frames by length", 150, (plot) => {
    plot.scale(0, heightOf(largest(histogram)),
      (value) => value >= 1 && Number.isInteger(value) ? sayCount(10 ** (value - 1)) : "");
    plot.axis(0, bars * barMs, sayMs);
    histogram.forEach((count, i) => plot.bar(i / bars, (i + 0.88) / bars, 0, heightOf(count),
      theme(i * barMs > 1.1 * budgetMs ? "bad" : "cpu")));
  }, (share) => {
    const i = Math.floor(share * bars);
    const end = i + 1 < bars ? `to ${sayMs((i + 1) * barMs)}` : "and more";
    return `${sayMs(i * barMs)} ${end}: ${sayCount(histogram[i])}`;
  });
}

/** @param {Frames} frames @param {{ name: string, us: number[] }[]} owners */
function addOwners(frames, [...owners]) {
  owners.sort((a, b) => Number(a.name === "wait") - Number(b.name === "wait"));
  const bins = owners[0].us.length;
  const sums = owners[0].us.map((_, bin) => owners.reduce((sum, { us }) => sum + us[bin], 0));
  const settled = Math.min(Math.ceil(frames.from / frames.count * bins), bins - 1);
  const chart = new Plot("owners", "Mean time in a frame", 190, (plot) => {
    plot.scale(0, 1.05 * largest(sums.slice(settled)) / 1000, sayMs);
    drawFrameAxis(plot, 0, frames.count);
    const stacked = new Array(bins).fill(0);
    for (const { name, us } of owners) {
      const colour = ownerColour(name);
      us.forEach((time, bin) => plot.bar(bin / bins, (bin + 1) / bins, stacked[bin],
        stacked[bin] += time / 1000, colour));
    }
  }, (share) => owners.map(({ name, us }) =>
    `${name} ${sayMs(us[Math.floor(share * bins)] / 1000)}`).join("\n"));
  owners.forEach(({ name }) => chart.legend(name, ownerColour(name)));
}

/** @param {Counter} counter */
function addCounter({ name, unit, isGauge, most }) {
  /** @type {number | null} */
  let held = null;
  const values = most.map((value) => held = value ?? (isGauge ? held : null));
  const low = -largest(values.map((value) => -(value ?? 0)));
  const chart = new Plot("counters", name, 110, (plot) => {
    plot.scale(low, 1.05 * largest(values), sayCount);
    if (data.frames) {
      drawFrameAxis(plot, 0, data.frames.count);
    }
    const colour = isGauge ? PALETTE[5] : PALETTE[0];
    values.forEach((value, i) =>
      plot.bar(i / values.length, (i + 1) / values.length, 0, value ?? 0, colour));
  }, (share) => {
    const value = values[Math.floor(share * values.length)];
    return value === null ? "not collected" : `${sayCount(value)} ${unit}`;
  });
  add(chart.header, "span", { textContent: isGauge ? unit : `${unit} per frame` });
}

const timeline = tracks.length > 0 ? new Timeline() : undefined;
if (data.frames && timeline && frameRow) {
  new FrameGraph(data.frames, timeline, frameRow);
}
if (data.frames) {
  addHistogram(data.frames);
}
if (data.frames && data.owners?.length) {
  addOwners(data.frames, data.owners);
}
data.counters.forEach(addCounter);
