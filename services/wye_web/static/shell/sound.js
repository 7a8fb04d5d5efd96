/** A few notes, made on the spot. */

import { settings } from "./settings.js";

/** Pitches in hertz, the seconds that each rings, and how loud. */
const SOUNDS = {
  move: { notes: [240], ring: 0.07, volume: 0.2 },
  turn: { notes: [587, 784], ring: 0.3, volume: 0.09 },
  hurry: { notes: [880, 880, 880], ring: 0.1, volume: 0.12 },
  won: { notes: [523, 659, 784, 1047], ring: 0.5, volume: 0.1 },
  over: { notes: [523, 440, 349], ring: 0.5, volume: 0.1 },
};
const BEAT_SECONDS = 0.12;

/** @type {AudioContext | undefined} */
let audio;

function wake() {
  if (!settings.sound) return;
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume();
}

// Some browsers let sound begin only during a click or a key press.
for (const gesture of ["click", "keydown"]) addEventListener(gesture, wake, { capture: true });

/** @param {keyof typeof SOUNDS} name */
export function play(name) {
  if (navigator.userActivation?.hasBeenActive) wake();
  if (!settings.sound || !audio) return;
  const { notes, ring, volume } = SOUNDS[name];
  for (const [index, frequency] of notes.entries()) {
    const start = audio.currentTime + index * BEAT_SECONDS;
    const tone = new OscillatorNode(audio, { type: "triangle", frequency });
    const loudness = new GainNode(audio, { gain: 0 });
    loudness.gain.setValueAtTime(0, start).linearRampToValueAtTime(volume, start + 0.005);
    loudness.gain.exponentialRampToValueAtTime(0.001, start + ring);
    tone.connect(loudness).connect(audio.destination);
    tone.start(start);
    tone.stop(start + ring);
  }
}
