/** Writing a link. It stands apart from reading one, which the first screen needs. */
import { type Link, parameter, VERSION } from "./fragment";
import { BadLink, MAX_LINK, MAX_TEXT_BYTES } from "./packing";

export function writeLink({ h, example, settings, panel, budget, ...place }: Link): string {
  const all = {
    v: h === undefined ? undefined : VERSION,
    example,
    budget,
    ...settings,
    ...panel,
    ...place,
    h,
  };
  const given = Object.entries(all).flatMap(([name, value]) =>
    value === undefined
      ? []
      : [[parameter(name), String(typeof value === "boolean" ? Number(value) : value)]],
  );
  return `${location.href.replace(/[?#].*/s, "")}#${new URLSearchParams(given)}`;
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
