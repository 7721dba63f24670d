// A gamepad's left stick tilts, and its A or Start button pauses. Browsers only let it be polled.

const DEAD_ZONE = 0.12;

export function listenToGamepad(hud, input, command, signal) {
  let request = null;
  let wasMoved = false;
  let wasPressed = false;

  function poll() {
    const pad = [...(navigator.getGamepads?.() ?? [])].find((each) => each?.connected);
    const active = pad && document.activeElement === hud.board;
    const [x = 0, y = 0] = active ? pad.axes : [];
    const travel = Math.hypot(x, y);
    const moved = travel > DEAD_ZONE;
    const scale = moved ? (travel - DEAD_ZONE) / (1 - DEAD_ZONE) / travel : 0;
    if (moved || wasMoved) input.setStick("gamepad", input.tiltFor(x * scale, -y * scale), moved && !wasMoved);
    const pressed = active && (pad.buttons[0]?.pressed || pad.buttons[9]?.pressed);
    if (pressed && !wasPressed) command("toggle");
    [wasMoved, wasPressed] = [moved, pressed];
    request = active ? requestAnimationFrame(poll) : null;
  }
  const begin = () => request ?? poll();

  window.addEventListener("gamepadconnected", begin, { signal });
  hud.board.addEventListener("focus", begin, { signal });
  signal.addEventListener("abort", () => cancelAnimationFrame(request));
}
