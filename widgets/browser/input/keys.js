// Keys go by their place on the keyboard, so W, A, S and D work in any layout.

const DIRECTIONS = {
  ArrowLeft: [-1, 0], KeyA: [-1, 0], ArrowRight: [1, 0], KeyD: [1, 0],
  ArrowUp: [0, 1], KeyW: [0, 1], ArrowDown: [0, -1], KeyS: [0, -1],
};
const COMMANDS = { Space: "toggle", KeyR: "restart", Period: "step" };

export function readKeys(input, command, signal) {
  const held = new Set();
  const on = (type, listener) => window.addEventListener(type, listener, { signal, capture: true });

  function update(pressed) {
    const sum = (axis) => [...held].reduce((total, code) => total + DIRECTIONS[code][axis], 0);
    input.setKeys([Math.sign(sum(0)), Math.sign(sum(1))], pressed);
  }
  function releaseAll() {
    if (!held.size) return;
    held.clear();
    update(false);
  }
  on("keyup", (event) => held.delete(event.code) && update(false));
  // macOS sends no key-up while the command key is down.
  on("keydown", (event) => (event.metaKey || event.key === "Tab") && releaseAll());

  function press(event) {
    const steers = input && event.code in DIRECTIONS;
    if (!steers && !(event.code in COMMANDS)) return;
    event.preventDefault();
    if (steers && !held.has(event.code)) {
      held.add(event.code);
      update(true);
    } else if (!steers && (!event.repeat || event.code === "Period")) {
      command(COMMANDS[event.code]);
    }
  }
  return { press, releaseAll };
}
