import { script } from "./bundle.js";
import { fill, text } from "./files.js";
import { title } from "./page.js";

/** The files of a SCORM 1.2 package: the site, a launcher that frames it, and the manifest. */
export async function scormPackage(site, exerciseIds) {
  const source = (name) => text("src/host/scorm", name);
  const files = new Map([
    ...site,
    ["launch.html", fill(source("launch.html"), { title, exercises: exerciseIds.join(" ") })],
    ["launch.css", source("launch.css")],
    ["launch.js", await script("src/host/scorm/launch.ts")],
  ]);
  const list = [...files.keys()].map((path) => `<file href="${path}"/>`).join("\n      ");
  return files.set("imsmanifest.xml", fill(source("imsmanifest.xml"), { title, files: list }));
}
