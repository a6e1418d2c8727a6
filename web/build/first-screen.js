/** Keeps what is downloaded before the first screen small. */
import { transform } from "esbuild";
import { text, web } from "./files.js";

/** An esbuild plugin. `inputs` come from an earlier build of the same `entry`, and say what imports what. */
export function lightFirstScreen(entry, { inputs }, virtualModules) {
  const imported = (path, how) =>
    inputs[path].imports.filter((each) => each.kind === how && each.path in inputs).map((each) => each.path);
  const isOwnScript = (path) => /^src\/.*\.tsx?$/.test(path) && path !== entry;
  const first = new Set([entry]);
  for (const path of first) for (const next of imported(path, "import-statement")) first.add(next);
  const lazyParts = Object.keys(inputs).flatMap((path) => imported(path, "dynamic-import"));
  const among = (paths, file) => [...paths].find((path) => web(path) === file);

  return {
    name: "light-first-screen",
    setup(bundler) {
      // esbuild makes a chunk for each set of parts that share some code, which would cut the first screen into
      // twenty files that compress badly. If every lazy part imports all of the first screen, it stays one.
      const everything = [...first].filter(isOwnScript).map((path) => `import ${JSON.stringify(web(path))};`);
      bundler.onLoad({ filter: /\.tsx?$/ }, ({ path }) => {
        const part = among(lazyParts.filter(isOwnScript), path);
        return part && { contents: [text(part), ...everything].join("\n"), loader: "default" };
      });

      bundler.onLoad({ filter: /./, namespace: "virtual" }, ({ path }) => {
        if (!lazyParts.includes(`virtual:${path}`)) return undefined;
        return { contents: [virtualModules[path], ...everything].join("\n"), resolveDir: web() };
      });

      // It would also put the styles of every lazy part into the entry's sheet. They come with their part instead.
      bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => {
        if (among(first, path)) return undefined;
        const source = text(among(Object.keys(inputs), path));
        const { code } = await transform(source, { loader: "css", minify: true });
        const contents = `const sheet = new CSSStyleSheet();
          sheet.replaceSync(${JSON.stringify(code)});
          document.adoptedStyleSheets.push(sheet);`;
        return { contents, loader: "js" };
      });
    },
  };
}
