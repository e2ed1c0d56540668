// Frames arrive deflated against the frames before them. This is the other half of Bridge._packed.

const MEMORY = 2 ** 15;

function canUnpack() {
  try {
    return Boolean(new DecompressionStream("deflate-raw"));
  } catch {
    return false; // Safari before 16.4
  }
}

const bytesOf = (view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

function joined(parts) {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

// A browser's inflater takes no dictionary, so that goes in front, as a block stored unpacked.
async function inflate(piece, dictionary) {
  const stream = new DecompressionStream("deflate-raw");
  const writer = stream.writable.getWriter();
  const reader = stream.readable.getReader();
  const sizes = bytesOf(Uint16Array.of(dictionary.length, ~dictionary.length));
  writer.write(joined([[0], sizes, dictionary, piece])).then(() => writer.close());
  const parts = [];
  for (let part; (part = (await reader.read()).value); ) parts.push(part);
  return joined(parts).subarray(dictionary.length);
}

async function unpack(data, memory) {
  const pieces = [];
  for (let at = 0; at < data.length; ) {
    const [back, size] = new Uint32Array(data.slice(at, (at += 8)).buffer);
    const dictionary = memory.subarray(0, memory.length - back).subarray(-MEMORY);
    pieces.push(inflate(data.subarray(at, (at += size)), dictionary));
  }
  return joined(await Promise.all(pieces));
}
