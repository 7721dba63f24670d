// A phone's own tilt, and fullscreen. Browsers grant both only from a tap.
import { dress } from "../stage/hud.js";

const SENSOR_WAIT = 1500; // ms
const READING_TIME = 7000; // ms. The message covers part of the board.
const RADIANS = Math.PI / 180;

// Which way is down, along the device's right, its top and out of its screen. The two angles alone
// mislead: held upright, a slight dip of one side swings γ by tens of degrees.
function downFrom({ beta, gamma }) {
  const [b, g] = [beta * RADIANS, gamma * RADIANS];
  return [Math.cos(b) * Math.sin(g), -Math.sin(b), -Math.cos(b) * Math.cos(g)];
}

// The tilt on the screen, in degrees, from how the device is held now and how it was held at zero.
export function screenTilt(now, zero, screenAngle) {
  const [cos, sin] = [Math.cos(screenAngle * RADIANS), Math.sin(screenAngle * RADIANS)];
  const onScreen = ([x, y, z]) => [x * cos - y * sin, x * sin + y * cos, z];
  const [down, level] = [now, zero].map((attitude) => onScreen(downFrom(attitude)));
  const dot = (a, b) => a.reduce((sum, part, axis) => sum + part * b[axis], 0);
  // The level board's right is the screen's, laid flat. Its forward is square to that.
  const flat = [1, 0, 0].map((part, axis) => part - level[0] * level[axis]);
  const right = flat.map((part) => part / (Math.hypot(...flat) || 1));
  const forward = [0, 1, 2].map((i) => right[(i + 1) % 3] * level[(i + 2) % 3] - right[(i + 2) % 3] * level[(i + 1) % 3]);
  const lean = [dot(down, right), dot(down, forward)];
  const degrees = Math.atan2(Math.hypot(...lean), dot(down, level)) / RADIANS;
  return lean.map((part) => (degrees * part) / (Math.hypot(...lean) || 1));
}

// An iPad's sensor has upright axes, as `window.orientation` has, but its `screen.orientation`
// counts from landscape.
const screenAngle = () => window.orientation ?? screen.orientation?.angle ?? 0;

async function fillScreen(hud) {
  try {
    await (hud.root.closest(".labphys-page") ?? hud.root).requestFullscreen();
    await screen.orientation.lock("portrait");
  } catch {
    // Either may be missing or refused. Play goes on in the page.
  }
}

export function offerFullscreen(hud) {
  if (!document.fullscreenEnabled) return;
  hud.addTool("full", "Fullscreen", () => (document.fullscreenElement ? document.exitFullscreen() : fillScreen(hud)));
}

export function offerPhoneTilt(hud, input, signal) {
  let zero = null;
  let listening = false;
  function refuse(why) {
    hud.warn("tilt", `${why} Use the pad instead.`);
    setTimeout(() => hud.warn("tilt", ""), READING_TIME);
  }

  function sense(event) {
    if (event.beta === null || event.gamma === null) return;
    if (!zero) {
      zero = { beta: event.beta, gamma: event.gamma };
      hud.warn("tilt", "");
      hud.root.classList.add("labphys-sensing");
      dress(button, null, "Set level");
    }
    if (hud.root.dataset.phase === "playing") {
      input.setStick("phone", screenTilt(event, zero, screenAngle()));
    }
  }

  async function enable() {
    zero = null;
    if (listening) return input.setStick("phone", [0, 0]);
    if (!isSecureContext) return refuse("Browsers give tilt only to https pages, and this is not one.");
    const asking = window.DeviceOrientationEvent?.requestPermission?.() ?? "granted";
    fillScreen(hud);
    if ((await Promise.resolve(asking).catch(() => "denied")) !== "granted") {
      return refuse("The browser did not allow the tilt sensor.");
    }
    listening = true;
    window.addEventListener("deviceorientation", sense, { signal });
    setTimeout(() => zero ?? refuse("No tilt sensor answered."), SENSOR_WAIT);
  }

  const button = hud.addTool(null, "Enable tilt", enable);
  button.classList.add("labphys-touch-only");
}
