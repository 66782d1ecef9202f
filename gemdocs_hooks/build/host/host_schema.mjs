// Usage: node host_schema.mjs ENTRY_SCRIPT OUTPUT_FILE
// Writes what an installed Gemini CLI knows about its own configuration, as JSON.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { runInNewContext } from "node:vm";

const [entry, output] = process.argv.slice(2);
const wanted = new Set(["getSettingsSchema", "ALL_BUILTIN_TOOL_NAMES", "HookEventName"]);
const host = {};
let definitions;

// The bundle holds several copies of each chunk. The entry script's imports lead to the live ones.
const files = new Set([entry]);
for (const file of files) {
  if (!wanted.size) break;
  if (!existsSync(file)) continue;
  const source = readFileSync(file, "utf8");
  for (const [, name] of source.matchAll(/(?:from |import |import\()"\.\/([\w-]+\.js)"/g)) {
    files.add(join(dirname(file), name));
  }
  const exported = file === entry ? "" : (/^export \{([^}]*)\}/m.exec(source)?.[1] ?? "");
  if (!exported.split(/[\s,]+/).filter((name) => wanted.delete(name)).length) continue;
  Object.assign(host, await import(pathToFileURL(file)));
  definitions ??= /^var SETTINGS_SCHEMA_DEFINITIONS = (\{.*?^\});/ms.exec(source)?.[1];
}
if (wanted.size || !definitions) throw new Error("the bundle has an unknown layout");

writeFileSync(
  output,
  JSON.stringify({
    settings: host.getSettingsSchema(),
    // The bundle does not export these, so their literal is evaluated among what it does export.
    definitions: runInNewContext(`(${definitions})`, { ...host }),
    tools: host.ALL_BUILTIN_TOOL_NAMES,
    toolAliases: Object.keys(host.TOOL_LEGACY_ALIASES),
    events: Object.values(host.HookEventName),
    triggers: {
      SessionStart: Object.values(host.SessionStartSource),
      SessionEnd: Object.values(host.SessionEndReason),
      PreCompress: Object.values(host.PreCompressTrigger),
    },
  }),
);
process.exit(0); // importing the CLI leaves timers running
