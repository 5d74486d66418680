// A link holds its listing after the `#`, which a browser sends to no server.

/** @param {Listing} listing */
async function linkTo({ name, machine, text }) {
  const compressed = new Response(new Blob([text]).stream().pipeThrough(new CompressionStream("deflate")));
  const listing = toBase64(new Uint8Array(await compressed.arrayBuffer())).replace(/[+/=]/g, sign => ({ "+": "-", "/": "_" })[sign] ?? "");
  return `${location.href.split("#")[0]}#${new URLSearchParams({ name, machine, listing })}`;
}

/** @returns {Promise<Listing | undefined>} */
async function listingInLink() {
  const { name = "shared", machine = "", listing } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (listing === undefined) return undefined;
  let size = 0;
  // A short link can hold a huge text.
  const limit = new TransformStream({
    transform: (chunk, output) => ((size += chunk.length) > LARGEST_FILE ? output.error() : output.enqueue(chunk)),
  });
  try {
    const bytes = new Blob([fromBase64(listing.replaceAll("-", "+").replaceAll("_", "/"))]).stream();
    const text = await new Response(bytes.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit)).text();
    return { name: name.slice(0, 60), machine, text };
  } catch {
    throw new Error(size > LARGEST_FILE ? "the link holds more than 8 MB" : "the link is damaged, or was cut short");
  }
}
