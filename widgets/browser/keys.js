// Keys go by their place on the keyboard, so W, A, S and D work in any layout.

const DIRECTIONS = {
  ArrowLeft: [-1, 0], KeyA: [-1, 0], ArrowRight: [1, 0], KeyD: [1, 0],
  ArrowUp: [0, 1], KeyW: [0, 1], ArrowDown: [0, -1], KeyS: [0, -1],
};
const COMMANDS = { Space: "toggle", KeyR: "restart", Period: "step" };

export function listenToKeys(board, input, command, signal) {
  const held = new Set();
  const on = (type, listener) => board.addEventListener(type, listener, { signal });

  function update(pressed) {
    const sum = (axis) => [...held].reduce((total, code) => total + DIRECTIONS[code][axis], 0);
    input?.setKeys([Math.sign(sum(0)), Math.sign(sum(1))], pressed);
  }
  function releaseAll() {
    held.clear();
    update(false);
  }

  on("keydown", (event) => {
    // macOS sends no key-up while the command key is down.
    if (event.metaKey) releaseAll();
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const steers = input && event.code in DIRECTIONS;
    if (!steers && !(event.code in COMMANDS)) return;
    event.preventDefault();
    event.stopPropagation();
    if (steers && !held.has(event.code)) {
      held.add(event.code);
      update(true);
    } else if (!steers && (!event.repeat || event.code === "Period")) {
      command(COMMANDS[event.code]);
    }
  });
  on("keyup", (event) => held.delete(event.code) && update(false));
  on("blur", releaseAll);
}
