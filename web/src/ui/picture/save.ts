/** Saves a picture as it is on the screen, in the colours of the current theme. */
import { download } from "../download";
import { standalone } from "./standalone";

/** Sharp on a slide. */
const PNG_WIDTH = 2400;

function colourOf(name: string): string {
  const probe = document.body.appendChild(document.createElement("i"));
  probe.style.color = `var(--${name})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

export async function save(picture: SVGSVGElement, type: "svg" | "png"): Promise<void> {
  const copy = picture.cloneNode(true) as SVGSVGElement;
  for (const gone of copy.querySelectorAll('[opacity="0"]')) gone.remove();
  const { svg, width, height } = standalone(new XMLSerializer().serializeToString(copy), colourOf);
  if (type === "svg") return download("wholeturn.svg", svg);

  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(PNG_WIDTH, Math.round((PNG_WIDTH * height) / width));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  download("wholeturn.png", await canvas.convertToBlob());
}
