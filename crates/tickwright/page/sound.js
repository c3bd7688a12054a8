// Plays the samples that the game mixes, one short buffer after another.

/** How far ahead of the speakers the game mixes. It grows after a gap, and then shrinks again. */
const LEAST_LEAD_SECONDS = 0.06;
const MOST_LEAD_SECONDS = 0.3;
const LEAD_GROWTH = 1.5;
/** The share of the time that is played by which the lead shrinks. */
const LEAD_DECAY = 0.002;
/** Fewer samples than this are not worth a buffer. */
const SHORTEST_BUFFER = 512;

let rate = 0;
/** @type {AudioContext | undefined} */
let context;
let leadSeconds = LEAST_LEAD_SECONDS;
/** The sample at which the next buffer starts, on the context's clock. */
let nextSample = 0;
/** Until when samples have been mixed for nobody, on the page's clock. */
let discardedUntil = performance.now();

/** @param {number} sampleRate */
export function open(sampleRate) {
  rate = sampleRate;
  // A browser allows sound only after one of these, and may take it away again.
  for (const name of ["pointerdown", "pointerup", "keydown", "touchend"]) {
    addEventListener(name, wake, { capture: true });
  }
  if (navigator.userActivation?.hasBeenActive) {
    wake();
  }
}

function wake() {
  context ??= new AudioContext({ sampleRate: rate });
  if (context.state !== "running") {
    context.resume().catch(() => {});
  }
}

/** @returns {number} How many samples to mix now. */
export function wantedSamples() {
  const now = performance.now();
  const silentSeconds = Math.min((now - discardedUntil) / 1000, MOST_LEAD_SECONDS);
  discardedUntil = now;
  if (context?.state !== "running") {
    // So that what would have sounded meanwhile is not heard later, all at once.
    nextSample = 0;
    return Math.round(silentSeconds * rate);
  }

  const heard = context.currentTime * rate;
  if (nextSample < heard) {
    if (nextSample > 0) {
      leadSeconds = Math.min(leadSeconds * LEAD_GROWTH, MOST_LEAD_SECONDS);
    }
    nextSample = Math.ceil(heard + (leadSeconds * rate) / 2);
  }
  const count = Math.floor(heard + leadSeconds * rate - nextSample);
  return count >= SHORTEST_BUFFER ? count : 0;
}

/** @param {Float32Array} stereo Left and right by turns. */
export function play(stereo) {
  if (context?.state !== "running") {
    return;
  }
  const count = stereo.length / 2;
  const buffer = new AudioBuffer({ length: count, numberOfChannels: 2, sampleRate: rate });
  for (const channel of [0, 1]) {
    const samples = buffer.getChannelData(channel);
    for (let index = 0; index < count; index += 1) {
      samples[index] = stereo[2 * index + channel] ?? 0;
    }
  }

  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  source.start(nextSample / rate);
  nextSample += count;
  leadSeconds = Math.max(leadSeconds - (LEAD_DECAY * count) / rate, LEAST_LEAD_SECONDS);
}
