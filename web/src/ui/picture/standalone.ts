/** Turns the markup of a Canvas into an SVG file that needs no page around it. */

const MARGIN = 16;

/** `colourOf` gives the value of one of the page's colours, such as "accent". */
export function standalone(markup: string, colourOf: (name: string) => string) {
  const [, across, down] = markup.match(/viewBox="0 0 ([\d.]+) ([\d.]+)"/) as RegExpMatchArray;
  const [width, height] = [Number(across) + 2 * MARGIN, Number(down) + 2 * MARGIN];
  const drawing = markup.replace(/^<svg[^>]*>|<\/svg>$/g, "");
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="Vazirmatn, 'Segoe UI', Helvetica, Arial, sans-serif"><rect width="${width}" height="${height}" fill="var(--paper)"/><g transform="translate(${MARGIN} ${MARGIN})">${drawing}</g></svg>`;
  return { width, height, svg: svg.replace(/var\(--([\w-]+)\)/g, (_, name: string) => colourOf(name)) };
}
