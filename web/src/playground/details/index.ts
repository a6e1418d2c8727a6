/** The parts of a result that the opening example has no use for. They come in one file, after it is drawn. */
import { lazy } from "../../ui/lazy";

const load = () => import("./parts");

export const Findings = lazy(async () => (await load()).Findings);
export const OpenedMessage = lazy(async () => (await load()).OpenedMessage);
export const Pins = lazy(async () => (await load()).Pins);
export const Takeaway = lazy(async () => (await load()).Takeaway);

/** So that a pasted request does not wait for them. If this fails, drawing one tries again and says so. */
export function fetchDetails(): void {
  load().catch(() => null);
}
