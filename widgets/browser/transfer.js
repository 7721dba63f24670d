// A button that saves a file from the kernel, or sends it one.

const PIECE = 2 ** 21; // bytes

async function upload(model, file) {
  const size = Math.min(file.size, model.get("limit") + 1);
  for (let offset = 0; offset === 0 || offset < size; offset += PIECE) {
    const piece = await file.slice(offset, Math.min(offset + PIECE, size)).arrayBuffer();
    const message = { name: file.name, offset, last: offset + PIECE >= size };
    model.send(message, undefined, piece.byteLength ? [piece] : []);
  }
}

function unsavedTabs() {
  const tabs = document.querySelectorAll(".lm-TabBar-tab.jp-mod-dirty .lm-TabBar-tabLabel");
  return [...tabs].map((tab) => tab.textContent).join("\n");
}

function render({ model, el }) {
  const button = el.appendChild(document.createElement("button"));
  button.className = "jupyter-widgets jupyter-button labphys-file";
  button.textContent = model.get("description");

  if (model.get("limit")) {
    const chooser = el.appendChild(document.createElement("input"));
    Object.assign(chooser, { type: "file", accept: model.get("accept"), hidden: true });
    chooser.onchange = () => chooser.files[0] && upload(model, chooser.files[0]).finally(() => (chooser.value = ""));
    button.onclick = () => chooser.click();
    return;
  }

  let asked = false; // Every view hears the answer, and only the one that asked should save it.
  function save({ name }, buffers) {
    if (!asked) return;
    asked = false;
    const href = URL.createObjectURL(new Blob(buffers));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }
  button.onclick = () => {
    const unsaved = model.get("needs_saved_files") && unsavedTabs();
    if (unsaved && !confirm(`These have changes that are not saved, and would be left out:\n\n${unsaved}\n\nCancel, choose File > Save All, and download again. Or press OK to go on.`)) return;
    asked = true;
    model.send({});
  };
  model.on("msg:custom", save);
  return () => model.off("msg:custom", save);
}

export default { render };
