// A phone's own tilt, and fullscreen. Browsers grant both only from a tap.
import { dress } from "./hud.js";

const SENSOR_WAIT = 1500; // ms
const READING_TIME = 7000; // ms. The message covers part of the board.
const wrap = (degrees) => ((((degrees + 180) % 360) + 360) % 360) - 180;

// The tilt on the screen, in degrees, from how the phone is held now and how it was held at zero.
export function screenTilt({ beta, gamma }, zero, screenAngle) {
  // γ flips at ±90°, so each attitude has two names. Use the one nearer to the zero.
  const [right, forward] = [[gamma, beta], [gamma + 180, 180 - beta]]
    .map(([g, b]) => [wrap(g - zero.gamma), -wrap(b - zero.beta)])
    .sort((a, b) => Math.hypot(...a) - Math.hypot(...b))[0];
  const turn = (screenAngle * Math.PI) / 180;
  const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
  return [right * cos - forward * sin, right * sin + forward * cos];
}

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
      input.setStick("phone", screenTilt(event, zero, screen.orientation?.angle ?? 0));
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
