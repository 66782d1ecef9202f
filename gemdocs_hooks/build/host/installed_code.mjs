// Reaches the code of an installed Gemini CLI: its source text, and the values of its top-level
// names, exported or not. It works for a bundle of chunks and for a tree of modules.
import { existsSync, readFileSync } from "node:fs";
import modules from "node:module";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";

const IMPORT = /(?:from |import |import\()["'](\.\.?\/[^"']+\.m?js|@google\/gemini-cli-core)["']/g;
// The bundler starts each of the original files with a comment that names it.
const ORIGINAL_FILE = /^\/\/ ((?:packages|node_modules)\/\S+)\n/m;

export class InstalledCode {
  constructor(entry) {
    this.entry = entry;
    // A bundle holds several copies of each chunk. The entry's imports lead to the live ones.
    this.sources = new Map([[entry, readSource(entry)]]);
    for (const [file, source] of this.sources) {
      for (const [, specifier] of source.matchAll(IMPORT)) {
        const imported = resolve(specifier, file);
        if (!this.sources.has(imported) && existsSync(imported)) {
          this.sources.set(imported, readSource(imported));
        }
      }
    }
    this.originals = [...this.sources].flatMap(([file, source]) => originalsIn(file, source));
  }

  /** The text of the CLI's own files whose original paths match. */
  text(pathPattern) {
    const matching = this.originals.filter(([path]) => pathPattern.test(path));
    return matching.map(([, text]) => text).join("\n");
  }

  /** The values of these names. One that is missing, or whose module fails to load, is left out. */
  async values(names) {
    const declaration = RegExp(`^(?:export )?(?:var|let|const|class|(?:async )?function) (?:\\w+, )*(?:${names.join("|")})\\b`, "m");
    // Importing the entry would start the CLI.
    const files = [...this.sources.keys()].filter(
      (file) => file !== this.entry && declaration.test(this.sources.get(file)),
    );
    const urls = files.map((file) => pathToFileURL(file).href);
    const fields = names.map((name) => `${name}: typeof ${name} === "undefined" ? undefined : ${name}`);
    appendOnImport(urls, `\nexport const gemdocsValues = () => ({ ${fields.join(", ")} });\n`);
    const values = {};
    for (const url of urls) {
      const loaded = await import(url).catch(() => ({}));
      for (const name of names) values[name] ??= loaded.gemdocsValues?.()[name] ?? loaded[name];
    }
    return values;
  }
}

// Only names are looked for in it, and one character beyond Latin-1 would double a string's memory.
const readSource = (file) => readFileSync(file, "latin1");

// As bytes, since a bundle is tens of megabytes to decode and copy.
const withEnding = (loaded, ending) => ({
  ...loaded,
  source: Buffer.concat([Buffer.from(loaded.source), Buffer.from(ending)]),
});

function resolve(specifier, importer) {
  if (specifier.startsWith(".")) return join(dirname(importer), specifier);
  try {
    return modules.createRequire(importer).resolve(specifier);
  } catch {
    return "";
  }
}

function originalsIn(file, source) {
  const parts = source.split(ORIGINAL_FILE);
  if (parts.length === 1) return [[file.replaceAll("\\", "/"), source]];
  const originals = [];
  for (let at = 1; at < parts.length; at += 2) {
    if (!parts[at].includes("node_modules/")) originals.push([parts[at], parts[at + 1]]);
  }
  return originals;
}

/** Node loads these modules with the text added to their end. The files stay as they are. */
function appendOnImport(urls, ending) {
  if (modules.registerHooks) {
    const load = (url, context, next) => {
      const loaded = next(url, context);
      return urls.includes(url) ? withEnding(loaded, ending) : loaded;
    };
    modules.registerHooks({ load });
  } else {
    // Node 20 takes such a hook only from a module, which it runs in a thread of its own.
    modules.register?.(import.meta.url, { data: { urls, ending } });
  }
}

let appended;

export function initialize(data) {
  appended = data;
}

export async function load(url, context, next) {
  const loaded = await next(url, context);
  return appended.urls.includes(url) ? withEnding(loaded, appended.ending) : loaded;
}
