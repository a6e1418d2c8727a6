/** A run that is never trimmed, growing up to the context window. */
import { number, t } from "../../ui/i18n";
import { Canvas, colour, type Drawn, Label, legend } from "../../ui/picture/Canvas";
import { Slider, Status, useSetting } from "../controls";
import { type Column, Columns, key } from "./columns";

interface Request {
  column: Column;
  size: number;
  /** The tokens of all requests up to and including this one. */
  paid: number;
}

interface Props {
  window: number;
  /** The last is the first that is too big. */
  requests: Request[];
  /** How many of them the story has made. */
  soFar: number;
}

const [CEILING, FLOOR] = [26, 216];

export function Growth({ window, requests, soFar }: Props) {
  const [request, setRequest] = useSetting(soFar, requests.length);
  const { size, paid } = requests[request - 1] as Request;
  const isRefused = request === requests.length;
  const limit = t("learn.growth.window", { count: window });

  function draw(width: number): Drawn {
    const keys = [key(t("learn.growth.new"), "accent"), key(t("learn.growth.old"), "repeated")];
    const [height, drawnKeys] = legend([...keys, key(t("learn.growth.too-big"), "error")], FLOOR + 28, width);
    const middleOf = (request: number) => ((request - 0.61) * width) / requests.length;
    return [
      height,
      <>
        <Columns
          columns={requests.slice(0, request).map(({ column }) => column)}
          slots={requests.length}
          width={width}
          floor={FLOOR}
          perToken={(FLOOR - CEILING) / window}
          ink="accent"
          refused={requests.length - 1}
        />
        <path d={`M0 ${CEILING}H${width}`} stroke={colour("ink")} stroke-width={2.5} />
        <Label x={0} y={CEILING - 9} text={limit} anchor="start" size={15} ink="ink" bold />
        {[1, 5, 10, 15, 20, 25]
          .filter((mark) => mark <= requests.length)
          .map((mark) => (
            <Label key={mark} x={middleOf(mark)} y={FLOOR + 16} text={number(mark)} size={12} />
          ))}
        {drawnKeys}
      </>,
    ];
  }

  return (
    <>
      <Canvas label={t("learn.growth.chart", { count: window })}>{draw}</Canvas>
      <Slider
        label={t("learn.requests")}
        value={request}
        min={1}
        max={requests.length}
        onChange={setRequest}
      />
      <Status
        text={t(isRefused ? "learn.growth.refused" : "learn.growth.fine", { request, size, paid })}
        tone={isRefused ? "bad" : "plain"}
      />
    </>
  );
}
