/** What the prompt cache makes of one cut, and of a whole run. */
import { number, t } from "../../ui/i18n";
import { Canvas, colour, type Drawn, Label, legend, textWidth } from "../../ui/picture/Canvas";
import { Slider, Status, useSetting } from "../controls";
import { type Column, Columns, key } from "./columns";

const keys = () => [key(t("learn.cache.cached"), "repeated"), key(t("learn.cache.fresh"), "dear")];

interface Request {
  name: "last" | "added" | "cut";
  /** The task is turn 0. */
  turns: { turn: number; tokens: number; cached: boolean }[];
  size: number;
  /** How many tokens at the normal price would cost the same. */
  price: number;
}

const ROW = 98;

export function Prefix({ requests }: { requests: Request[] }) {
  const priced = ({ name, size, price }: Request) =>
    t(name === "last" ? "learn.prefix.stored" : "learn.prefix.price", { size, price });

  function draw(width: number): Drawn {
    const perToken = width / Math.max(...requests.map(({ size }) => size));
    const rows = requests.map((request, row) => {
      let end = 0;
      const blocks = request.turns.map(({ turn, tokens, cached }) => {
        const [x, across] = [end, tokens * perToken - 3];
        end += tokens * perToken;
        const names = turn ? [t("picture.turn", { turn }), number(turn)] : [t("picture.task")];
        const name = names.find((text) => textWidth(text, 12) < across);
        const fill = request.name === "last" ? "rule" : cached ? "repeated" : "dear";
        return (
          <g key={turn} transform={`translate(${x} 21)`}>
            <rect width={across} height={40} rx={4} fill={colour(fill)} />
            <Label
              x={across / 2}
              y={name ? 24 : 20}
              text={name ?? t("picture.task")}
              upright={!name}
              size={12}
              ink={fill === "dear" ? "paper" : "ink"}
              bold
            />
          </g>
        );
      });
      return (
        <g key={request.name} transform={`translate(0 ${row * ROW})`}>
          <Label
            x={0}
            y={14}
            text={t(`learn.prefix.${request.name}`)}
            anchor="start"
            size={14}
            ink="ink"
            bold
          />
          {blocks}
          <Label x={0} y={78} text={priced(request)} anchor="start" />
        </g>
      );
    });
    const [height, drawnKeys] = legend(keys(), requests.length * ROW, width);
    return [height, [rows, drawnKeys]];
  }

  const label = requests.map((request) => `${t(`learn.prefix.${request.name}`)}: ${priced(request)}`);
  return <Canvas label={label.join(" ")}>{draw}</Canvas>;
}

interface Policy {
  name: "none" | "fit" | "trimmer";
  columns: Column[];
  /** After each request: the cost so far, in percent of never trimming, and how often the cache has broken. */
  shares: number[];
  breaks: number[];
}

const TALLEST = 130;
/** From this cost on, in percent, it is written in red. A cut makes any run a little dearer for a while. */
const MUCH_DEARER = 150;

export function Cache({
  policies,
  budget,
  start,
}: {
  policies: [Policy, Policy, Policy];
  budget: number;
  start: number;
}) {
  const [untrimmed, often, seldom] = policies;
  const slots = untrimmed.columns.length;
  const [count, setCount] = useSetting(start, slots);
  const highest = ({ columns }: Policy) =>
    Math.max(budget, ...columns.map(([cached, fresh]) => cached + fresh));
  const perToken = TALLEST / highest(untrimmed);
  const share = ({ shares }: Policy) => shares[count - 1] ?? 0;
  const breaks = ({ breaks }: Policy) => breaks[count - 1] ?? 0;

  function draw(width: number): Drawn {
    let floor = -18;
    const charts = policies.map((policy) => {
      const top = floor + 32;
      floor = top + 10 + highest(policy) * perToken;
      const line = floor - budget * perToken;
      const cost = t("learn.cache.share", { share: share(policy) });
      return (
        <g key={policy.name}>
          <Label
            x={0}
            y={top}
            text={t(`learn.cache.${policy.name}`)}
            anchor="start"
            size={14}
            ink="ink"
            bold
          />
          <Label
            x={width}
            y={top}
            text={cost}
            anchor="end"
            size={14}
            ink={share(policy) >= MUCH_DEARER ? "error" : "ink"}
            bold
          />
          <Columns
            columns={policy.columns.slice(0, count)}
            {...{ slots, width, floor, perToken }}
            ink="dear"
          />
          <path d={`M0 ${line}H${width}`} stroke={colour("ink")} stroke-dasharray="4 3" />
          {policy === untrimmed && (
            <Label x={0} y={line - 6} text={t("picture.budget", { budget })} anchor="start" size={12} />
          )}
        </g>
      );
    });
    const [height, drawnKeys] = legend(keys(), floor + 14, width);
    return [height, [charts, drawnKeys]];
  }

  const values = {
    often: breaks(often),
    seldom: breaks(seldom),
    oftenShare: share(often),
    seldomShare: share(seldom),
  };
  return (
    <>
      <Canvas label={t("learn.cache.chart")}>{draw}</Canvas>
      <Slider label={t("learn.requests")} value={count} min={1} max={slots} onChange={setCount} />
      <Status text={t(breaks(often) ? "learn.cache.broken" : "learn.cache.unbroken", values)} />
    </>
  );
}
