// Whether anyone is looking, and whether the kernel answers.
import { silenceExplained } from "../kernel.js";

const BEAT = 250; // ms, while the picture moves.
const IDLE_BEATS = 8; // A still picture sends only one beat in this many.
const SILENCE = 3000; // ms without an answer before the kernel is doubted.

export function watchPresence(model, hud, send, letGo, signal) {
  const view = Math.random().toString(36).slice(2);
  let onScreen = false;
  let present = false;
  let moving = false;
  let beats = 0;
  let askedAt = null;

  function beat() {
    const { clientWidth, clientHeight } = hud.board;
    const visible = onScreen && !document.hidden && clientWidth > 0;
    if (visible) {
      askedAt ??= performance.now();
      const size = [clientWidth, clientHeight];
      send({ type: "here", view, size, ratio: devicePixelRatio, quiet: !moving });
    } else if (present) {
      askedAt = null;
      letGo();
      send({ type: "gone", view });
    }
    present = visible;
  }

  const timer = setInterval(() => {
    const waiting = askedAt !== null && performance.now() - askedAt > SILENCE;
    if (waiting) hud.warn("kernel", silenceExplained(model));
    if (++beats % IDLE_BEATS === 0 || (moving && !waiting)) beat();
  }, BEAT);
  let resizing;
  const sizes = new ResizeObserver(() => {
    clearTimeout(resizing);
    resizing = setTimeout(beat, 100);
  });
  const scrolls = new IntersectionObserver((entries) => {
    onScreen = entries.at(-1).isIntersecting;
    beat();
  });
  sizes.observe(hud.board);
  scrolls.observe(hud.board);
  document.addEventListener("visibilitychange", beat, { signal });
  signal.addEventListener("abort", () => {
    clearInterval(timer);
    clearTimeout(resizing);
    sizes.disconnect();
    scrolls.disconnect();
    onScreen = false;
    beat();
  });

  return {
    heard(message) {
      askedAt = null;
      hud.warn("kernel", "");
      if (message.type === "status") moving = ["playing", "lost"].includes(message.phase);
    },
  };
}
