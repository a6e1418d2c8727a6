/** The size of each request over the run, with the cuts marked. */
import type { PolicyReplay } from "../../engine/protocol";
import { number, t } from "../../ui/i18n";
import { Canvas, colour, type Drawn, Label, legend } from "../../ui/picture/Canvas";

const TOP = 8;
const FLOOR = 150;
const HEADROOM = 1.6; // The untrimmed run leaves the chart at this many times the budget.

type Props = PolicyReplay & { untrimmed: number[]; budget: number };

export function SizeChart({ sizes, cuts, bill, untrimmed, budget }: Props) {
  const largest = untrimmed.reduce((most, size) => Math.max(most, size), 1);
  const ceiling = Math.max(bill.peak_tokens, Math.min(largest, HEADROOM * budget), 1);

  function draw(width: number): Drawn {
    const x = (request: number) => ((width * request) / sizes.length).toFixed(1);
    const y = (tokens: number) => FLOOR - ((FLOOR - TOP) * Math.min(tokens, ceiling)) / ceiling;
    const area = (values: number[]) =>
      `M0 ${FLOOR}${values.map((size, request) => `V${y(size).toFixed(1)}H${x(request + 1)}`).join("")}V${FLOOR}Z`;
    const swatch = (ink: string) => <rect width={14} height={14} fill={colour(ink)} />;
    const [end, keys] = legend(
      [
        [t("replay.key.sent"), swatch("accent")],
        [t("replay.key.untrimmed"), swatch("rule")],
        [t("replay.key.cut"), <path key="cut" d="M7 2l5 10H2z" fill={colour("error")} />],
      ],
      FLOOR + 38,
      width,
    );
    return [
      end,
      <>
        <path d={area(untrimmed)} fill={colour("rule")} />
        <path d={area(sizes)} fill={colour("accent")} />
        <path
          d={cuts.map((request) => `M${x(request)} ${FLOOR + 2}l4 9h-8z`).join("")}
          fill={colour("error")}
        />
        {budget <= ceiling && (
          <>
            <path d={`M0 ${y(budget)}H${width}`} stroke={colour("ink")} stroke-width={2} />
            <Label
              x={2}
              y={y(budget) + (y(budget) > 20 ? -5 : 15)}
              text={t("replay.budget", { budget })}
              anchor="start"
              ink="ink"
              bold
            />
          </>
        )}
        <Label x={0} y={FLOOR + 27} text={t("replay.first")} anchor="start" size={12} />
        <Label x={width} y={FLOOR + 27} text={number(sizes.length)} anchor="end" size={12} />
        {keys}
      </>,
    ];
  }

  return (
    <figure>
      <figcaption>{t("replay.sizes")}</figcaption>
      <Canvas label={t("replay.sizes.said", { peak: bill.peak_tokens, count: cuts.length })}>{draw}</Canvas>
    </figure>
  );
}
