/** What the build draws with, in Node: pages, still figures, terms and the preview card, each as text. */
import type { ComponentProps } from "preact";
import { renderToString } from "preact-render-to-string";
import { Definition } from "../ui/Glossary";
import { Canvas, Label } from "../ui/picture/Canvas";
import { keeping } from "../ui/picture/groups";
import { Picture } from "../ui/picture/Picture";
import { standalone } from "../ui/picture/standalone";
import { Explained } from "../ui/Term";
import { Still } from "./controls";
import { drawFigure } from "./figures";
import type { Budget } from "./figures/Budget";
import { Page, type Props } from "./Page";
import { levelAt } from "./story";

export { language, number, speak, t } from "../ui/i18n";
export { lessonPath } from "../ui/lessonPath";

export const page = (props: Props) => `<!doctype html>${renderToString(<Page {...props} />)}`;

export const figure = (name: string, facts: object) =>
  renderToString(<Still.Provider value={true}>{drawFigure(name, facts)}</Still.Provider>);

export const term = (name: string, words: string, id: string) =>
  renderToString(
    <Explained id={id} words={words}>
      <Definition name={name} />
    </Explained>,
  );

type Card = ComponentProps<typeof Budget> & { title: string };

/** The title above the picture, as an SVG file in the proportions that link previews use. */
export function card({ title, groups, levels, ours }: Card, colourOf: (name: string) => string): string {
  const inside = (drawing: preact.VNode) => renderToString(drawing).replace(/^<svg[^>]*>|<\/svg>$/g, "");
  const heading = inside(
    <Canvas label="">
      {() => [0, <Label key="" x={0} y={36} text={title} anchor="start" size={32} ink="ink" bold />]}
    </Canvas>,
  );
  const picture = inside(<Picture groups={keeping(groups, levelAt(levels, ours).kept)} budget={ours} />);
  const markup = `<svg viewBox="0 0 668 335"><g transform="translate(74)">${heading}<g transform="translate(0 60)">${picture}</g></g></svg>`;
  return standalone(markup, colourOf).svg;
}
