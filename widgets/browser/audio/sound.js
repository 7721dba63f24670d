// The audio graph. It is sound design, not acoustics. All timing is on the context's own clock.

const FLOORS = {
  wood: { pitch: 380, sharpness: 1.2, loudness: 0.5 },
  sand: { pitch: 1900, sharpness: 0.6, loudness: 0.3 },
  ice: { pitch: 3600, sharpness: 1.5, loudness: 0.35 },
  baize: { pitch: 220, sharpness: 0.8, loudness: 0.3 },
  hardwood: { pitch: 460, sharpness: 1.4, loudness: 0.5 },
  bumper: { pitch: 150, sharpness: 0.8, loudness: 0.25 },
};
const BALL_PITCH = { steel: 2100, rubber: 260, cork: 520, table_tennis: 1500, billiard: 1100 };
const SURFACES = {
  wood: { pitch: 0.8, ring: 0.06 },
  hardwood: { pitch: 1, ring: 0.07 },
  bumper: { pitch: 0.3, ring: 0.12 },
  ice: { pitch: 1.5, ring: 0.05 },
  baize: { pitch: 0.35, ring: 0.04 },
  sand: { pitch: 0.2, ring: 0.05 },
};
const HIT_SPACING = 0.055; // s
const MOST_VOICES = 6;
const DETUNE = 0.03;
const HOLD = 0.4; // s. The rolling noise fades by itself if the kernel stops reporting.

export class Sound {
  constructor(context) {
    this.context = context;
    this.voices = new Set();
    this.lastHit = -Infinity;
    const buffer = context.createBuffer(1, context.sampleRate, context.sampleRate);
    buffer.getChannelData(0).forEach((_, index, samples) => (samples[index] = 2 * Math.random() - 1));
    const noise = new AudioBufferSourceNode(context, { buffer, loop: true });
    this.band = new BiquadFilterNode(context, { type: "bandpass" });
    this.level = new GainNode(context, { gain: 0 });
    noise.connect(this.band).connect(this.level).connect(context.destination);
    noise.start();
  }

  roll({ floor, speed, slip }) {
    const { pitch, sharpness, loudness } = FLOORS[floor] ?? FLOORS.wood;
    const drive = Math.tanh(2 * (floor === "ice" ? slip : speed + slip));
    const now = this.context.currentTime;
    this.band.Q.value = sharpness;
    this.band.frequency.setTargetAtTime(pitch * (0.7 + 0.8 * drive), now, 0.03);
    this.level.gain.cancelScheduledValues(now);
    this.level.gain.setTargetAtTime(loudness * drive, now, 0.03);
    this.level.gain.setTargetAtTime(0, now + HOLD, 0.03);
  }

  // `impulse` is the normal impulse over the ball's mass, in m/s.
  hit(ball, { material, impulse }) {
    const now = this.context.currentTime;
    if (now - this.lastHit < HIT_SPACING || this.voices.size >= MOST_VOICES) return;
    this.lastHit = now;
    const { pitch, ring } = SURFACES[material] ?? SURFACES.wood;
    const frequency = BALL_PITCH[ball] * pitch * (1 + DETUNE * (2 * Math.random() - 1));
    this.voice("triangle", frequency, frequency, 0.45 * Math.tanh(impulse), 2 * ring);
  }

  capture() {
    this.voice("sine", 520, 90, 0.3, 0.7);
  }

  win() {
    this.voice("sine", 520, 1040, 0.25, 0.6);
  }

  voice(type, from, to, loudness, seconds) {
    const now = this.context.currentTime;
    const tone = new OscillatorNode(this.context, { type });
    const envelope = new GainNode(this.context, { gain: 0 });
    tone.frequency.setValueAtTime(from, now).exponentialRampToValueAtTime(to, now + seconds);
    envelope.gain.setValueAtTime(0, now).linearRampToValueAtTime(loudness, now + 0.002);
    envelope.gain.setTargetAtTime(0, now + 0.002, seconds / 5);
    tone.connect(envelope).connect(this.context.destination);
    tone.onended = () => (this.voices.delete(tone), envelope.disconnect());
    tone.start(now);
    tone.stop(now + seconds);
    this.voices.add(tone);
  }

  stop() {
    const now = this.context.currentTime;
    this.level.gain.cancelScheduledValues(now);
    this.level.gain.setTargetAtTime(0, now, 0.005);
    for (const tone of this.voices) tone.stop(now);
  }
}
