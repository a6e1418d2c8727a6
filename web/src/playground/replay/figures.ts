/** The replay's numbers, in the language's own digits. */
import { language } from "../../ui/i18n";

const written = (value: number, style: Intl.NumberFormatOptions) =>
  value.toLocaleString(language.value, style);

export const percent = (share: number) => written(share, { style: "percent" });

export const short = (tokens: number) => written(tokens, { notation: "compact" }).replace("\u00a0", " ");

/** In whichever currency the price of a million tokens was given. */
export const money = (tokens: number, price: number) =>
  written((tokens * price) / 1e6, { minimumFractionDigits: 2, maximumFractionDigits: 2 });
