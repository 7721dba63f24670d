// Makes the whole page the game: it fits the visible screen, and can be added to a home screen.

const DARK = "#2b1d13";

function icon(size) {
  const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size });
  const pen = canvas.getContext("2d");
  pen.scale(size / 100, size / 100);
  const fill = (style, path) => ((pen.fillStyle = style), pen.fill(new Path2D(path)));
  const disc = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
  const steel = pen.createRadialGradient(33, 33, 1, 38, 38, 15);
  steel.addColorStop(0, "#ffffff");
  steel.addColorStop(1, "#49525c");
  fill("#e0b878", "M0 0h100v100H0z");
  fill("#7a4a24", "M0 58h52v7H0zM62 0h7v44h-7z");
  fill(DARK, disc(70, 70, 12));
  fill(steel, disc(38, 38, 14));
  return canvas.toDataURL();
}

// Upright, there is no room beside the board, so the card of choices shows only when asked for.
export function offerSetup(hud) {
  const button = hud.addTool("setup", "Choose the ball, floor and board", () => {
    button.ariaExpanded = hud.lab().classList.toggle("labphys-choosing");
  });
  button.classList.add("labphys-setup-switch");
  button.ariaExpanded = false;
  const close = () => (hud.lab().classList.remove("labphys-choosing"), (button.ariaExpanded = false));
  for (const area of [hud.board, hud.pad]) area.addEventListener("pointerdown", close);
}

export function becomePage(hud, signal) {
  // Voilà stops the kernel as the page closes. The server wants this cookie with that request,
  // yet sets it only on pages that a link straight to the game never loads.
  if (!/\b_xsrf=/.test(document.cookie)) {
    const token = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0"));
    document.cookie = `_xsrf=${token.join("")}; path=${document.body.dataset.baseUrl.replace(/voila\/$/, "")}; SameSite=Strict`;
  }

  function addToHead(tag, attributes) {
    const element = document.head.appendChild(Object.assign(document.createElement(tag), attributes));
    signal.addEventListener("abort", () => element.remove());
  }
  // Made here, not served, so that it holds under any prefix that Binder or a hub gives the page.
  const manifest = {
    name: "labphys maze",
    short_name: "labphys",
    display: "standalone",
    start_url: location.href,
    background_color: DARK,
    theme_color: DARK,
    icons: [192, 512].map((size) => ({ src: icon(size), sizes: `${size}x${size}`, type: "image/png" })),
  };
  const href = `data:application/manifest+json,${encodeURIComponent(JSON.stringify(manifest))}`;
  addToHead("link", { rel: "manifest", href });
  addToHead("link", { rel: "apple-touch-icon", href: icon(180) });
  addToHead("link", { rel: "icon", href: icon(64) });
  addToHead("meta", { name: "viewport", content: "width=device-width, initial-scale=1, viewport-fit=cover" });
  addToHead("meta", { name: "theme-color", content: DARK });
  addToHead("meta", { name: "mobile-web-app-capable", content: "yes" });
  document.title = manifest.name;

  // Toolbars that slide in and out change the visual viewport, not the layout's.
  const fit = () => document.documentElement.style.setProperty("--labphys-height", `${visualViewport.height * visualViewport.scale}px`);
  visualViewport.addEventListener("resize", fit, { signal });
  fit();
}
