// Dragging, by mouse or finger. The pad tilts from its middle, and the board from where it was pressed.

const BOARD_TRAVEL = 110; // px of drag for full tilt.
const CLICK = 4; // px. A shorter drag is only a click.

export function listenToDrags(area, hud, input, signal) {
  const on = (type, listener) => area.addEventListener(type, listener, { signal });
  const thumb = hud.pad.firstChild;
  let drag = null;

  function move(event) {
    if (drag?.id !== event.pointerId) return;
    const [dx, dy] = [event.clientX - drag.x, event.clientY - drag.y];
    const begins = !drag.begun && (drag.eager || Math.hypot(dx, dy) > CLICK);
    drag.begun ||= begins;
    if (!drag.begun) return;
    const reach = Math.max(drag.travel, Math.hypot(dx, dy));
    thumb.style.transform = `translate(${(80 * dx) / reach}%, ${(80 * dy) / reach}%)`;
    input.setStick("drag", input.tiltFor(dx / drag.travel, -dy / drag.travel), begins);
  }
  function release(event) {
    if (drag?.id !== event.pointerId) return;
    drag = null;
    thumb.style.transform = "";
    input.setStick("drag", [0, 0]);
  }

  on("pointerdown", (event) => {
    if (drag || event.button !== 0) return;
    hud.board.focus({ preventScroll: true });
    area.setPointerCapture(event.pointerId);
    const box = area.getBoundingClientRect();
    drag = { id: event.pointerId, x: event.clientX, y: event.clientY, travel: BOARD_TRAVEL };
    if (area === hud.pad) {
      Object.assign(drag, { x: box.x + box.width / 2, y: box.y + box.height / 2, travel: box.width / 2 });
    }
    drag.eager = area === hud.pad || event.pointerType === "touch";
    move(event);
  });
  // Otherwise the notebook takes the focus back, or starts dragging the cell.
  on("mousedown", (event) => (event.preventDefault(), event.stopPropagation()));
  on("pointermove", move);
  for (const type of ["pointerup", "pointercancel", "lostpointercapture"]) on(type, release);
}
