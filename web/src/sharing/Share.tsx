import { place } from "../state/place";
import "virtual:words/sharing";
import { writeLink } from "../state/links/fragment";
import { CopyButton } from "../ui/CopyButton";
import { t } from "../ui/i18n";
import { useConsent } from "./consent";
import { useCurrentLink } from "./current";
import { Privacy } from "./Privacy";
import "./sharing.css";

/** Chat programs and mail cut longer links off. */
const SAFE_LENGTH = 8000;

export function Share({ onClose }: { onClose(): void }) {
  const [withText, setWithText] = useConsent();
  const current = useCurrentLink(withText);
  const { exercise, lang, theme } = place.value;
  const content = exercise ? { exercise, settings: {}, panel: {} } : current;
  const link = typeof content === "string" ? "" : writeLink({ ...content, lang, theme });

  return (
    <section class="share stack" aria-label={t("header.share")}>
      <div class="line">
        {link ? (
          <input
            readOnly
            dir="ltr"
            aria-label={t("share.link")}
            data-testid="share-link"
            value={link}
            onFocus={(event) => event.currentTarget.select()}
          />
        ) : (
          <span class="hint">{content === "waiting" && t("share.waiting")}</span>
        )}
        <CopyButton text={link} label={t("share.copy")} />
        <button type="button" class="quiet" onClick={onClose}>
          {t("page.close")}
        </button>
      </div>
      {!exercise && <Privacy current={current} withText={withText} onChange={setWithText} />}
      {link.length > SAFE_LENGTH && <p class="hint">{t("share.long", { count: link.length })}</p>}
    </section>
  );
}
