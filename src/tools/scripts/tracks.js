// The timeline's boxes, unpacked. Times are in milliseconds from the first frame's start.

/** Boxes at one depth of a track, in order. */
class Row {
  /** @param {number[]} packed @param {number} unitNs */
  constructor(packed, unitNs) {
    this.count = packed.length / 3;
    this.names = new Uint32Array(this.count);
    this.starts = new Float64Array(this.count);
    this.ends = new Float64Array(this.count);
    for (let i = 0, name = 0, time = 0; i < this.count; i++) {
      this.names[i] = name += packed[3 * i];
      this.starts[i] = (time += packed[3 * i + 1]) * unitNs / 1e6;
      this.ends[i] = (time += packed[3 * i + 2]) * unitNs / 1e6;
    }
  }

  /** The first box that ends after `ms`, or the count. @param {number} ms */
  firstAfter(ms) {
    return bisect(this.count, (i) => this.ends[i] > ms);
  }

  /** @param {number} from @param {number} to */
  hasAnyIn(from, to) {
    return this.starts[this.firstAfter(from)] < to;
  }
}

/** @typedef {{ kind: PackedTrack["kind"], title: string, rows: Row[] }} Track */

/** @param {PackedTrack} track */
function titleOf({ kind, name, thread, drawsFrames }) {
  const subject = `${name || (drawsFrames ? "The frame's thread" : "Thread")} (${thread})`;
  return {
    frames: "",
    gpu: "GPU: each frame's passes, laid end to end",
    zones: subject,
    functions: `${subject}: sampled functions`,
  }[kind];
}

/** Frames, their thread, the GPU, and then the other threads. @param {PackedTrack} track */
function placeOf({ kind, drawsFrames }) {
  return kind === "frames" ? 0 : kind === "gpu" ? 2 : drawsFrames ? 1 : 3;
}

/** @type {Track[]} */
const tracks = data.timeline.tracks.splice(0)
  .sort((a, b) => placeOf(a) - placeOf(b) || a.thread - b.thread)
  .map((track) => ({
    kind: track.kind,
    title: titleOf(track),
    rows: track.rows.map((row) => new Row(row, track.unitNs)),
  }));

const frameRow = tracks.find(({ kind }) => kind === "frames")?.rows[0];
const namedRows = tracks.filter(({ kind }) => kind !== "frames").flatMap(({ rows }) => rows);
const nameColours = data.timeline.names.map(({ text, owner }) =>
  owner === null ? hashColour(text) : ownerColour(owner));

/** The boxes whose names hold a text, in any case. */
class Search {
  /** @param {string} text */
  constructor(text) {
    this.text = text.toLowerCase();
    this.hits = data.timeline.names.map((name) => name.text.toLowerCase().includes(this.text));
  }

  /** @param {number} from @param {number} to */
  countIn(from, to) {
    let count = 0;
    for (const row of namedRows) {
      for (let i = row.firstAfter(from); i < row.count && row.starts[i] < to; i++) {
        count += Number(this.hits[row.names[i]]);
      }
    }
    return count;
  }

  /** The start and end of the first that starts after `ms`. @param {number} ms */
  next(ms) {
    let found = [Infinity, Infinity];
    for (const row of namedRows) {
      let i = bisect(row.count, (at) => row.starts[at] > ms);
      while (row.starts[i] < found[0] && !this.hits[row.names[i]]) {
        i++;
      }
      found = row.starts[i] < found[0] ? [row.starts[i], row.ends[i]] : found;
    }
    return found[0] < Infinity ? found : undefined;
  }
}
