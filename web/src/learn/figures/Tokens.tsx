/** Text as a real tokenizer cuts it. */
import { number, t } from "../../ui/i18n";
import { Status, Switch, useSetting } from "../controls";

interface Cut {
  /** A letter that takes several tokens cannot be drawn in parts, so those tokens are one piece. */
  pieces: string[];
  count: number;
}

function Pieces({ pieces }: Cut) {
  return (
    <p class="pieces" dir="auto">
      {pieces.map((piece, position) => (
        <span key={position}>{piece}</span>
      ))}
    </p>
  );
}

export function Sentence(cut: Cut) {
  return (
    <div class="sentence">
      <Pieces {...cut} />
      <p class="hint">{t("learn.sentence", { count: cut.count })}</p>
    </div>
  );
}

interface Sample {
  name: "english" | "code" | "ids" | "persian";
  guess: number;
  /** One for each tokenizer. */
  cuts: Cut[];
}

export function Tokens({ tokenizers, samples }: { tokenizers: string[]; samples: Sample[] }) {
  const [chosen, choose] = useSetting(0, 0);
  const most = Math.max(...samples.flatMap(({ cuts }) => cuts.map(({ count }) => count)));
  const counts = Object.fromEntries(samples.map(({ name, cuts }) => [name, cuts[chosen]?.count ?? 0]));
  const bar = (name: "guess" | "real", tokens: number) => (
    <>
      <span>{t(`learn.tokens.${name}`)}</span>
      <b>{number(tokens)}</b>
      <svg class={name} aria-hidden="true">
        <rect x="1" y="1" width={`${(99 * tokens) / most}%`} height="10" rx="2" />
      </svg>
    </>
  );
  return (
    <>
      <Switch
        label={t("learn.tokens.tokenizer")}
        value={chosen}
        options={tokenizers.map((name, position) => [position, name])}
        onChange={choose}
      />
      {samples.map(({ name, guess, cuts }) => (
        <div key={name} class={`sample ${name}`}>
          <b>{t(`learn.tokens.${name}`)}</b>
          <Pieces {...(cuts[chosen] as Cut)} />
          <div class="tally">
            {bar("guess", guess)}
            {bar("real", counts[name] ?? 0)}
          </div>
        </div>
      ))}
      <div class="unseen">
        <Status text={t("learn.tokens.counts", counts)} />
      </div>
    </>
  );
}
