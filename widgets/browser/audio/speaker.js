// When there is sound and vibration: after a tap or a key, unless muted, and never on a hidden page.
import { dress } from "../stage/hud.js";
import { Sound } from "./sound.js";

const PULSE = 12; // ms
const PULSE_SPACING = 100; // ms

export function offerSound(hud, signal) {
  let sound = null;
  let muted = false;
  let buzzes = false;
  let buzzedAt = -Infinity;
  let phase = null;

  function wake(event) {
    if (muted || !event.isTrusted || !hud.lab().contains(event.target)) return;
    if (navigator.audioSession) navigator.audioSession.type = "ambient";
    sound ??= new Sound(new AudioContext());
    sound.context.resume();
  }
  for (const type of ["keydown", "pointerup"]) window.addEventListener(type, wake, { signal, capture: true });
  document.addEventListener("visibilitychange", () => document.hidden && sound?.context.suspend(), { signal });
  signal.addEventListener("abort", () => sound?.context.close());

  hud.addTool("sound", "Mute", (button) => {
    muted = !muted;
    dress(button, muted ? "muted" : "sound", muted ? "Unmute" : "Mute");
    sound?.stop();
  });
  const vibrate = hud.addTool("buzz", "Vibrate on wall hits", (button) => {
    buzzes = !buzzes;
    button.setAttribute("aria-pressed", buzzes);
  });
  vibrate.setAttribute("aria-pressed", false);
  vibrate.classList.add("labphys-touch-only");
  vibrate.disabled = !navigator.vibrate;

  function buzz(hits) {
    if (!hits.some((hit) => hit.role === "wall") || performance.now() - buzzedAt < PULSE_SPACING) return;
    buzzedAt = performance.now();
    navigator.vibrate(PULSE);
  }

  return {
    play(status) {
      const entered = status.phase !== phase && status.phase;
      phase = status.phase;
      if (buzzes) buzz(status.sound.hits);
      if (!sound || muted || sound.context.state !== "running") return;
      if (entered === "paused") return sound.stop();
      sound.roll(status.sound);
      for (const hit of status.sound.hits) sound.hit(status.sound.ball, hit);
      if (entered === "lost") sound.capture();
      if (entered === "won") sound.win();
    },
  };
}
