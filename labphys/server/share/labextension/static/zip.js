// Writes a zip in the browser, so that it can be made when the server is gone.

function record(...fields) {
  const bytes = fields.flatMap(([size, value]) => Array.from({ length: size }, (_, i) => (value >>> (8 * i)) & 255));
  return new Uint8Array(bytes);
}

// A gzip stream is a 10-byte header, what a zip member holds, and that member's checksum and size.
async function deflate(blob) {
  const gzip = await new Response(blob.stream().pipeThrough(new CompressionStream("gzip"))).blob();
  const checksum = new DataView(await gzip.slice(-8).arrayBuffer()).getUint32(0, true);
  return [gzip.slice(10, -8), checksum];
}

function dosTime(date) {
  const day = (Math.max(date.getFullYear() - 1980, 0) << 9) | ((date.getMonth() + 1) << 5) | date.getDate();
  return (day << 16) | (date.getHours() << 11) | (date.getMinutes() << 5) | (date.getSeconds() >> 1);
}

// `files` maps each name to { blob, changed }, with the time in seconds.
export async function zip(files) {
  const [VERSION, UTF8_NAMES, DEFLATED] = [20, 0x800, 8];
  const [members, directory] = [[], []];
  let offset = 0;
  for (const [path, { blob, changed }] of files) {
    const name = new TextEncoder().encode(path);
    const [data, checksum] = await deflate(blob);
    const description = record(
      [2, VERSION], [2, UTF8_NAMES], [2, DEFLATED], [4, dosTime(new Date(1000 * changed))],
      [4, checksum], [4, data.size], [4, blob.size], [2, name.length], [2, 0],
    );
    const member = new Blob([record([4, 0x04034b50]), description, name, data]);
    directory.push(record([4, 0x02014b50], [2, VERSION]), description, new Uint8Array(10), record([4, offset]), name);
    members.push(member);
    offset += member.size;
  }
  const index = new Blob(directory);
  const end = record([4, 0x06054b50], [4, 0], [2, files.size], [2, files.size], [4, index.size], [4, offset], [2, 0]);
  return new Blob([...members, index, end], { type: "application/zip" });
}
