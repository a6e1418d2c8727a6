/**
 * A text as it stands in a version 1 link: UTF-8, zlib (whose checksum shows damage), base64url.
 * write.ts packs it.
 */

export const MAX_LINK = 1_000_000;
export const MAX_TEXT_BYTES = 16 * 2 ** 20;

export class BadLink extends Error {
  constructor(readonly reason: "damaged" | "too-large" | "newer" | "unknown-example") {
    super(reason);
  }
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
