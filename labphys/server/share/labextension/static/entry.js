// JupyterLab loads an extension as a container with `init` and `get`. This one hands over a plain
// ES module, so nothing needs building. Voilà loads it too, and has no use for it.
(() => {
  const plugin = new URL("plugin.js", document.currentScript.src).href;
  (window._JUPYTERLAB ??= {}).labphys = {
    init() {},
    async get() {
      const plugins = document.body?.dataset.voila ? [] : [(await import(plugin)).default];
      return () => ({ __esModule: true, default: plugins });
    },
  };
})();
