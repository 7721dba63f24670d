// Requests to the Jupyter server. They go by HTTP, so they need no kernel.

const PIECE = 2 ** 21; // bytes
const PATIENCE = 20000; // ms of silence before a fetch is given up.

export function serverOf(app) {
  const { baseUrl, token } = app.serviceManager.serverSettings;

  async function request(path, options = {}, arrived = () => {}) {
    const headers = { "X-XSRFToken": document.cookie.match(/\b_xsrf=([^;]*)/)?.[1] ?? "" };
    if (token) headers.Authorization = `token ${token}`;
    const silence = new AbortController();
    let timer;
    const wait = () => (clearTimeout(timer), options.body || (timer = setTimeout(() => silence.abort(), PATIENCE)));
    const counter = new TransformStream({ transform: (bytes, next) => (wait(), arrived(bytes.length), next.enqueue(bytes)) });
    try {
      wait();
      const reply = await fetch(baseUrl + path, { headers, cache: "no-store", signal: silence.signal, ...options });
      // A hub answers for a stopped server by redirecting to a page of its own.
      if (!reply.ok || reply.redirected) throw new Error(`The server answered ${reply.status} ${reply.statusText}.`);
      return await new Response(reply.body.pipeThrough(counter)).blob();
    } finally {
      clearTimeout(timer);
    }
  }
  const work = async (query, options) => JSON.parse(await (await request(`labphys/work?${new URLSearchParams(query)}`, options)).text());

  return {
    inventory: (folder) => work({ folder }),
    file: (path, arrived) => request(`files/${path.split("/").map(encodeURIComponent).join("/")}`, { priority: "low" }, arrived),

    // `unsaved` is asked at the last moment for the files that must not be replaced.
    async restore(folder, file, unsaved, progress) {
      const always = { folder, name: file.name, size: file.size, upload: Math.random() };
      for (let offset = 0; ; offset += PIECE) {
        const last = offset + PIECE >= file.size;
        const query = Object.entries({ ...always, first: offset === 0, last });
        if (last) query.push(...(await unsaved()).map((path) => ["unsaved", path]));
        const reply = await work(query, { method: "POST", body: file.slice(offset, offset + PIECE) });
        if (reply.refusal) throw new Error(reply.refusal);
        if (last) return reply;
        progress(offset + PIECE, file.size);
      }
    },
  };
}
