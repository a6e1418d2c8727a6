/** Unpacks one of the runtime's files, which the build compresses as a whole. */
export function inflate(bytes: ArrayBuffer): Promise<ArrayBuffer> {
  return new Response(
    new Response(bytes).body?.pipeThrough(new DecompressionStream("deflate")),
  ).arrayBuffer();
}
