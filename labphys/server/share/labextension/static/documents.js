// The documents that are open in any browser tab of this server. Notebook 7 has a tab for each.

const ROLL_CALL = 400; // ms for the other tabs to say that they are there.
const PATIENCE = 20000; // ms for one of them to finish.

export function openContexts(app) {
  const contexts = [...app.shell.widgets("main")].map((widget) => widget.context);
  return [...new Set(contexts)].filter((context) => context?.isReady && context.contentsModel?.format !== "base64");
}

export function documentsOf(app) {
  const actions = {
    read: (context) => ({ path: context.path, unsaved: context.model.dirty, text: context.model.toString() }),
    async save(context) {
      if (context.model.dirty) await context.save().catch(() => null);
      return { path: context.path, unsaved: context.model.dirty };
    },
    reload: (context, paths) => (paths.includes(context.path) && !context.model.dirty ? context.revert() : null),
  };
  const perform = ({ action, argument }) => Promise.all(openContexts(app).map((each) => actions[action](each, argument)));

  const channel = new BroadcastChannel(`labphys ${app.serviceManager.serverSettings.baseUrl}`);
  const tab = Math.random();
  channel.addEventListener("message", async ({ data }) => {
    if (!data.action) return;
    channel.postMessage({ call: data.call, tab });
    channel.postMessage({ call: data.call, tab, results: await perform(data) });
  });

  return async function everywhere(action, argument) {
    const call = Math.random();
    const replies = new Map();
    const hear = ({ data }) => data.call === call && replies.set(data.tab, data.results);
    channel.addEventListener("message", hear);
    channel.postMessage({ call, action, argument });
    replies.set(tab, await perform({ action, argument }));
    for (let waited = 0; waited < ROLL_CALL || (waited < PATIENCE && ![...replies.values()].every(Boolean)); waited += 50) {
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
    channel.removeEventListener("message", hear);
    return [...replies.values()].flatMap((results) => results ?? []);
  };
}
