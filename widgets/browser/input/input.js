// Adds up every source of tilt, and tells the kernel when the sum changes.

const THROTTLE = 25; // ms between messages from an analogue source.

export function joinInputs(send, fullTilt, signal) {
  let keys = [0, 0];
  let sticks = {};
  let sent = "";
  let sentAt = -Infinity;
  let timer = null;

  function flush(pressed = false) {
    clearTimeout(timer);
    timer = null;
    const sum = (axis) => Object.values(sticks).reduce((total, stick) => total + stick[axis], 0);
    const stick = [0, 1].map((axis) => Math.round(20 * sum(axis)) / 20);
    const state = String([keys, stick]);
    if (state === sent && !pressed) return;
    [sent, sentAt] = [state, performance.now()];
    send({ type: "input", keys, stick, pressed });
  }
  signal.addEventListener("abort", () => clearTimeout(timer));

  return {
    // A stick's travel as a tilt in degrees. The curve leaves most of the travel for small tilts.
    tiltFor(x, y) {
      const travel = Math.hypot(x, y);
      const size = Math.min(travel, 1);
      const scale = travel && (fullTilt * (0.2 * size + 0.8 * size ** 3)) / travel;
      return [x * scale, y * scale];
    },
    setKeys(direction, pressed) {
      keys = direction;
      flush(pressed);
    },
    setStick(source, tilt, pressed = false) {
      sticks[source] = tilt;
      const wait = sentAt + THROTTLE - performance.now();
      if (pressed || wait <= 0) flush(pressed);
      else timer ??= setTimeout(flush, wait);
    },
    letGo() {
      [keys, sticks] = [[0, 0], {}];
      flush();
    },
  };
}
