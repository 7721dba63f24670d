// A copy of a folder of work, in the page's memory. Binder deletes an idle server with its files.

export function mirrorOf(server, folder) {
  const files = new Map();
  let listed = { files: {}, leftOut: {} };
  let updating = Promise.resolve();
  let progress = () => {};
  const isCurrent = (name) => String(listed.files[name]) === files.get(name)?.version;

  async function update() {
    listed = await server.inventory(folder);
    for (const name of files.keys()) if (!(name in listed.files)) files.delete(name);
    const wanted = Object.entries(listed.files).filter(([name]) => !isCurrent(name));
    const total = wanted.reduce((sum, [, [size]]) => sum + size, 0);
    let done = 0;
    for (const [name, [size, changed]] of wanted) {
      const arrived = (count) => progress((done += count), total);
      // One file's failure must not hold back the others, unless the server itself is gone.
      const blob = await server.file(folder + name, arrived).catch(() => server.inventory(folder).then(() => null));
      if (blob) files.set(name, { blob, changed, version: String([size, changed]) });
    }
  }

  return {
    // Resolves to whether the server answered.
    update(report) {
      progress = report ?? progress;
      return (updating = updating.then(update).then(() => true, () => false));
    },

    contents() {
      const leftOut = { ...listed.leftOut };
      for (const name of Object.keys(listed.files).filter((name) => !isCurrent(name))) {
        leftOut[name] = `it could not be fetched${files.has(name) ? ", so the zip has an older version" : ""}`;
      }
      return { files: new Map(files), leftOut };
    },
  };
}
