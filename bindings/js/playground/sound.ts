// The drill's sound. It holds the audio device only while it plays.

const LINGER_MS = 800;
const PITCH = 140; // a whole number of cycles fits the second that loops

/** A motor's harmonics, beating slowly, over the noise of grit. */
function synthesise(context: AudioContext): AudioBuffer {
  const buffer = context.createBuffer(1, context.sampleRate, context.sampleRate);
  const samples = buffer.getChannelData(0);
  for (let i = 0; i < samples.length; i++) {
    const phase = (2 * Math.PI * i) / samples.length;
    const motor = [1, 2, 3, 5, 8].reduce(
      (sum, harmonic) => sum + Math.sin(harmonic * PITCH * phase) / harmonic,
      0,
    );
    samples[i] = (0.3 * motor + 0.25 * (Math.random() - 0.5)) * (0.8 + 0.2 * Math.sin(17 * phase));
  }
  return buffer;
}

export class DrillSound {
  #isMuted = false;
  #isWanted = false;
  #playing?: { context: AudioContext; volume: GainNode };
  #closing = 0;

  setMuted(isMuted: boolean): void {
    this.#isMuted = isMuted;
    this.setPlaying(this.#isWanted);
  }

  setPlaying(isWanted: boolean): void {
    this.#isWanted = isWanted;
    const isAudible = isWanted && !this.#isMuted;
    const playing = isAudible ? (this.#playing ??= this.#start()) : this.#playing;
    playing?.volume.gain.setTargetAtTime(isAudible ? 0.25 : 0, playing.context.currentTime, 0.04);
    clearTimeout(this.#closing);
    if (isAudible) {
      void playing?.context.resume(); // a first touch does not yet allow sound
    } else if (playing) {
      this.#closing = window.setTimeout(() => {
        this.#playing = undefined;
        void playing.context.close();
      }, LINGER_MS);
    }
  }

  #start(): { context: AudioContext; volume: GainNode } {
    const context = new AudioContext();
    const source = new AudioBufferSourceNode(context, { buffer: synthesise(context), loop: true });
    const volume = new GainNode(context, { gain: 0 });
    source.connect(volume).connect(context.destination);
    source.start();
    return { context, volume };
  }
}
