// A report's data, as page.c and page_timeline.c write it.

/**
 * Frames are known by their index in the stream. A point is the longest of `stride` frames.
 * @typedef {object} Frames
 * @property {number} count
 * @property {number} from the first that the report counts
 * @property {number} to
 * @property {number} stride
 * @property {number} budgetMs
 * @property {[number, number][]} numbering an index and its number, wherever the numbers jump
 * @property {number[]} intervalUs
 * @property {(number | null)[]} [cpuUs]
 * @property {(number | null)[]} [gpuUs]
 * @property {number} barMs
 * @property {number[]} histogram
 * @property {number[]} pinned the slowest, and then a typical one
 * @property {{ index: number, text: string }[]} causes
 * @property {{ index: number, text: string }[]} notes
 */

/**
 * @typedef {object} PackedTrack
 * @property {"frames" | "zones" | "gpu" | "functions"} kind
 * @property {number} thread
 * @property {string | null} name
 * @property {boolean} drawsFrames
 * @property {number} unitNs
 * @property {number[][]} rows
 */

/** @typedef {{ name: string, unit: string, isGauge: boolean, most: (number | null)[] }} Counter */
/** @typedef {{ text: string, owner: string | null }} Name */

/**
 * @type {{ frames?: Frames, owners?: { name: string, us: number[] }[], counters: Counter[],
 *   timeline: { tracks: PackedTrack[], names: Name[], omissions: string[] } }}
 */
const data = readData();
const GREY = "#a3abb5";

/** @param {string} name */
function ownerColour(name) {
  const coloured = data.owners?.map((owner) => owner.name).filter((owner) => owner !== "wait");
  return coloured ? PALETTE[coloured.indexOf(name)] ?? GREY : hashColour(name);
}

/** @param {string} text */
function hashColour(text) {
  const hash = [...text].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 9973, 0);
  return `hsl(${hash * 47 % 360} 45% 72%)`;
}

/** @param {number} index */
function frameNumber(index) {
  const numbering = data.frames?.numbering ?? [[0, 0]];
  const [first, number] = numbering[bisect(numbering.length, (i) => numbering[i][0] > index) - 1];
  return number + index - first;
}

/** @param {number} index */
const sayFrame = (index) => frameNumber(index).toLocaleString("en-US");

/** @param {Plot} plot @param {number} from @param {number} to */
function drawFrameAxis(plot, from, to) {
  plot.axis(from, to, (index) => Number.isInteger(index) ? sayFrame(index) : "");
}
