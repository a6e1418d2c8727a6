/** A text as it stands in a version 1 link: UTF-8, zlib (whose checksum shows damage), base64url. */

export const MAX_LINK = 1_000_000;
export const MAX_TEXT_BYTES = 16 * 2 ** 20;

export class BadLink extends Error {
  constructor(readonly reason: "damaged" | "too-large" | "newer" | "unknown-example") {
    super(reason);
  }
}

export async function pack(text: string): Promise<string> {
  const plain = new Blob([text]);
  if (plain.size > MAX_TEXT_BYTES) throw new BadLink("too-large");
  const bytes = await new Response(
    plain.stream().pipeThrough(new CompressionStream("deflate")),
  ).arrayBuffer();
  if ((bytes.byteLength * 4) / 3 > MAX_LINK) throw new BadLink("too-large");
  const binary = Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join("");
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function unpack(packed: string): Promise<string> {
  if (packed.length > MAX_LINK) throw new BadLink("too-large");
  let size = 0;
  const capped = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MAX_TEXT_BYTES) throw new BadLink("too-large");
      output.enqueue(chunk);
    },
  });
  try {
    const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (c) =>
      c.charCodeAt(0),
    );
    const plain = new Blob([bytes])
      .stream()
      .pipeThrough(new DecompressionStream("deflate"))
      .pipeThrough(capped);
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(
      await new Response(plain).arrayBuffer(),
    );
  } catch {
    throw new BadLink(size > MAX_TEXT_BYTES ? "too-large" : "damaged");
  }
}
