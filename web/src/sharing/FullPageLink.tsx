import { useEffect } from "preact/hooks";
import { isPreview } from "../state/frame";
import { writeLink } from "../state/links/write";
import { place } from "../state/place";
import { t } from "../ui/i18n";
import { useCurrentLink } from "./currentLink";

/** Leads from an embed, as the reader has set it, to the same on the full page. */
export function FullPageLink() {
  const current = useCurrentLink(true);
  const { exercise, predict, lang, theme } = place.value;
  const link = exercise || predict || typeof current === "string" ? undefined : current;
  // The Embed dialog puts what the author changes in the preview into the snippet.
  useEffect(() => {
    if (isPreview && link) frameElement?.dispatchEvent(new CustomEvent("adjusted", { detail: link }));
  }, [link]);
  const href = link
    ? writeLink({ ...link, lang, theme })
    : location.href.replace(/([#&;])embed=[^&]*/, "$1embed=0");
  return (
    <a href={href} target="_blank" rel="noopener">
      {t("page.full")}
    </a>
  );
}
