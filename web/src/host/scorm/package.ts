/** A SCORM package for something other than the exercises, made in the browser from the one that was built. */
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";

interface Activity {
  title: string;
  /** What the launcher opens: the part of a link after its "#". */
  fragment: string;
  /** The names under which results are posted. The grade is the mean of each one's best score. */
  items: string[];
}

/** Rejects where the built package is not beside the page, as in a copy that was unpacked from a zip. */
export async function scormZip({ title, fragment, items }: Activity): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch("wholeturn-scorm.zip");
  if (!response.ok) throw new Error(`wholeturn-scorm.zip: ${response.status}`);
  const files = unzipSync(new Uint8Array(await response.arrayBuffer()));
  const parse = (name: string, type: DOMParserSupportedType) =>
    new DOMParser().parseFromString(strFromU8(files[name] as Uint8Array), type);

  const launcher = parse("launch.html", "text/html");
  const frame = launcher.querySelector("iframe") as HTMLIFrameElement;
  launcher.title = frame.title = title;
  Object.assign(frame.dataset, { start: fragment, exercises: items.join(" ") });
  files["launch.html"] = strToU8(`<!doctype html>\n${launcher.documentElement.outerHTML}`);

  const manifest = parse("imsmanifest.xml", "application/xml");
  // XML has no way to write a control character.
  for (const element of manifest.querySelectorAll("title"))
    element.textContent = title.replace(/\p{Cc}/gu, " ");
  files["imsmanifest.xml"] = strToU8(new XMLSerializer().serializeToString(manifest));
  return zipSync(files, { level: 1 }) as Uint8Array<ArrayBuffer>;
}
