/** An SVG as wide as its container, drawn in pixels, so that its text is the same size on every screen. */
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../i18n";
import "./picture.css";

const isMirrored = () => t("language.direction") === "rtl";

/** Colours are attributes, not rules of a style sheet, so that a saved picture can stand alone. */
export const colour = (name: string) => `var(--${name})`;

/** A generous guess, since the build draws without a browser that could measure. */
export const textWidth = (text: string, size = 13) => text.length * size * (/[آ-ی]/.test(text) ? 0.5 : 0.58);

export type Drawn = [height: number, drawing: ComponentChildren];

interface Props {
  /** What a screen reader says in its place. */
  label: string;
  children(width: number): Drawn;
}

/** The width until the container is measured. A still figure keeps it, and is scaled to fit. */
const UNMEASURED = 520;

/** Draw from left to right. The drawing is mirrored for a language that runs the other way. */
export function Canvas({ label, children: draw }: Props) {
  const svg = useRef<SVGSVGElement>(null);
  const [width, setWidth] = useState(UNMEASURED);
  useLayoutEffect(() => {
    const element = svg.current as SVGSVGElement;
    const measure = () => element.clientWidth && setWidth(element.clientWidth);
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  // A pixel is left at each side for the outlines.
  const [height, drawing] = draw(width - 2);
  return (
    <svg ref={svg} class="canvas" role="img" aria-label={label} viewBox={`0 0 ${width} ${height}`}>
      {/* A new width makes a new drawing. Otherwise its blocks would overlap as they glide to their places. */}
      <g key={width} transform={isMirrored() ? `matrix(-1 0 0 1 ${width - 1} 0)` : "translate(1)"}>
        {drawing}
      </g>
    </svg>
  );
}

interface LabelProps {
  x: number;
  y: number;
  text: string;
  anchor?: "start" | "middle" | "end";
  size?: number;
  ink?: string;
  bold?: boolean;
  /** Runs up the page, for a block that is too narrow. */
  upright?: boolean;
}

export function Label({
  x,
  y,
  text,
  anchor = "middle",
  size = 13,
  ink = "muted",
  bold,
  upright,
}: LabelProps) {
  const mirrored = isMirrored();
  const opposite = { start: "end", middle: "middle", end: "start" } as const;
  return (
    <text
      transform={`matrix(${mirrored ? -1 : 1} 0 0 1 ${x} ${y})${upright ? " rotate(-90) translate(0 4)" : ""}`}
      text-anchor={mirrored ? opposite[anchor] : anchor}
      font-size={size}
      font-weight={bold ? 600 : undefined}
      fill={colour(ink)}
    >
      {/* A right-to-left embedding, which slide programs understand better than `direction`. */}
      {mirrored ? `\u202b${text}\u202c` : text}
    </text>
  );
}

export type Stretch = [top: number, bottom: number];

type MarkerProps = Record<"x" | "y" | "width", number> & { stretches: Stretch[]; text: string; ink: string };

/** An upright line at `x`, with its name on a tag at `y` that stays within `width`. */
export function Marker({ x, stretches, y, width, text, ink }: MarkerProps) {
  const half = textWidth(text) / 2 + 9;
  const middle = Math.max(half, Math.min(x, width - half));
  const line = stretches.map(([top, bottom]) => `M${x} ${top}V${bottom}`).join("");
  return (
    <g pointer-events="none">
      <path d={line} stroke={colour(ink)} stroke-width={2.5} />
      <rect x={middle - half} y={y} width={2 * half} height={22} rx={11} fill={colour(ink)} />
      <Label x={middle} y={y + 15.5} text={text} ink="paper" bold />
    </g>
  );
}

export type Key = [name: string, swatch: ComponentChildren];

/** A legend of 14 px swatches that wraps at `width`. Returns where it ends, and its drawing. */
export function legend(keys: Key[], top: number, width: number): Drawn {
  let [x, y] = [0, top];
  const drawing = keys.map(([name, swatch]) => {
    const needed = 20 + textWidth(name, 12);
    if (x && x + needed > width) [x, y] = [0, y + 20];
    const place = `translate(${x} ${y})`;
    x += needed + 10;
    return (
      <g key={name} transform={place}>
        {swatch}
        <Label x={19} y={11.5} text={name} anchor="start" size={12} />
      </g>
    );
  });
  return [y + 18, drawing];
}
