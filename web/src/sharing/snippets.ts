/** What an author pastes. Addresses are percent-encoded and words come from the catalogue, but all is escaped. */

export interface Embed {
  src: string;
  /** The same on the full page, for readers whose platform strips the frame. */
  fallback: string;
  title: string;
  linkText: string;
  height: number;
}

// Braces are escaped too, since MDX would read them as code.
const escaped = (text: string) =>
  text.replace(/[&"<>{}]/g, (sign) => (sign === "&" ? "&amp;" : `&#${sign.charCodeAt(0)};`));

function frame({ src, fallback, title, linkText, height }: Embed, style: string): string {
  return [
    `<iframe src="${escaped(src)}" title="${escaped(title)}" width="100%" height="${height}" loading="lazy" ${style}></iframe>`,
    `<p><a href="${escaped(fallback)}">${escaped(linkText)}</a></p>`,
  ].join("\n");
}

export const SNIPPETS = {
  HTML: (embed: Embed) => frame(embed, 'style="border: 0"'),
  MDX: (embed: Embed) => frame(embed, "style={{ border: 0 }}"),
  URL: (embed: Embed) => embed.src,
};
