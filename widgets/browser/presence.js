// Whether anyone is looking, whether they are playing, and whether the kernel answers.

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

  function kernelTrouble() {
    if (model.widget_manager.kernel?.status === "busy") return "The kernel is busy with a cell.";
    return "The kernel has stopped answering. Run the cell again, or reload the page.";
  }

  const timer = setInterval(() => {
    const waiting = askedAt !== null && performance.now() - askedAt > SILENCE;
    if (waiting) hud.warn("kernel", kernelTrouble());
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

// Leaving the lab pauses it. Using one of its controls hands the keys back to the board.
export function keepFocus(hud, leave, signal) {
  const on = (type, listener) => document.addEventListener(type, listener, { signal, capture: true });
  const inside = (event) => hud.lab().contains(event.target);
  const refocus = () => setTimeout(() => hud.board.focus({ preventScroll: true }));
  const leaveIfPlaying = () => ["playing", "lost"].includes(hud.root.dataset.phase) && leave();
  let browsing = false; // Through a list, by keyboard: each arrow key is a change.

  on("pointerdown", (event) => {
    browsing = false;
    if (!inside(event)) leaveIfPlaying();
  });
  on("focusin", (event) => {
    // A click on something that cannot take focus, such as a slider's track, focuses the cell.
    if (!inside(event) && !event.target.contains(hud.root)) leaveIfPlaying();
  });
  on("keydown", (event) => (browsing = event.target.matches("select") && event.key !== "Enter"));
  on("change", (event) => {
    if (inside(event) && event.target.matches("select") && !browsing) refocus();
  });
  on("click", (event) => {
    const control = ".widget-button, .widget-toggle-button, .widget-checkbox, .slider-container";
    const deliberate = event.detail > 0 || event.target.matches(".widget-button");
    if (inside(event) && event.target.closest(control) && deliberate) refocus();
  });
  window.addEventListener("blur", leaveIfPlaying, { signal });
}
