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

export function becomePage(hud, signal) {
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
