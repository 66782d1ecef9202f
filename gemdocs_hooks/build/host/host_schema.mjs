// Usage: node host_schema.mjs ENTRY_SCRIPT CLAIMS_FILE OUTPUT_FILE, in a throw-away home folder.
// Writes what an installed Gemini CLI accepts in its configuration files, as JSON.
// Each piece is taken by itself, so that one which a new release has moved costs only that piece.
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { LOADER_NAMES, Loaders } from "./host_loaders.mjs";
import { InstalledCode } from "./installed_code.mjs";
import { jsonSchemaOf } from "./zod_schema.mjs";

const [entry, claimsFile, output] = process.argv.slice(2);
const { controls, claims, variables } = JSON.parse(readFileSync(claimsFile, "utf8"));
const code = new InstalledCode(entry);
const host = await code.values([
  ...LOADER_NAMES,
  "ALL_BUILTIN_TOOL_NAMES",
  "HookEventName",
  "HookType",
  "PolicyFileSchema",
  "PreCompressTrigger",
  "SETTINGS_SCHEMA_DEFINITIONS",
  "SessionEndReason",
  "SessionStartSource",
  "TOOL_LEGACY_ALIASES",
  "TelemetryTarget",
  "TomlCommandDefSchema",
  "getSettingsSchema",
  "isValidToolName",
  "markdownFrontmatterSchema",
  "remoteAgentsListSchema",
]);
const loaders = new Loaders(host);
const hookCode = code.text(/\/hooks\/hook(Registry|Planner|Runner|EventHandler)\.[jt]s$/);
const extensionCode = code.text(/\/config\/(extension-manager|extensions\/\w+)\.[jt]s$/);

const matches = (text, pattern) => [...new Set([...text.matchAll(pattern)].map((found) => found[1]))];
const oneHook = (hook) => ({ hooks: { BeforeTool: [{ hooks: [hook] }] } });

/** For each claim, whether the loader refuses all its samples. A loader counts if it takes a valid file. */
async function testClaims() {
  const held = {};
  for (const [loader, control] of Object.entries(controls)) {
    if (!(await loaders.accepts(loader, control))) continue;
    for (const [name, { samples }] of Object.entries(claims[loader])) {
      if (!samples) continue;
      const accepted = [];
      for (const sample of samples) accepted.push(await loaders.accepts(loader, sample));
      held[`${loader}: ${name}`] = !accepted.includes(true);
    }
  }
  return held;
}

function* sections(properties, path = []) {
  yield [path, properties];
  for (const [name, setting] of Object.entries(properties)) {
    if (setting.properties) yield* sections(setting.properties, [...path, name]);
  }
}

/** Every name in the code that migrates settings is tried as a key, in each section that it names. */
function migratedSettings() {
  const settingsCode = code.text(/\/config\/settings[\w-]*\.[jt]s$/);
  const migrations = matches(settingsCode, /(^(?:export )?function migrate.*?^\})/gms).join("\n");
  const names = matches(migrations, /[."']([a-z]\w+)/g);
  if (!names.length) return undefined;
  const migrated = [];
  for (const [path, properties] of sections(host.getSettingsSchema())) {
    if (!path.every((name) => names.includes(name))) continue;
    const unknown = names.filter((name) => !(name in properties));
    migrated.push(...loaders.migrated(unknown.map((name) => [...path, name])));
  }
  return migrated;
}

/** Keys that the code reads from the settings, though the schema may lack them. */
function settingsRead() {
  const chains = /\b(?:settings\??\.(?=\w+\??\.)(?!merged)|[sS]ettings\??\.merged\??\.)((?:\w+\??\.)*\w+)/g;
  const cliCode = code.text(/(packages\/cli|gemini-cli\/dist)\/src\//);
  const schema = host.getSettingsSchema();
  const keys = matches(cliCode, chains).map((chain) => chain.split(/\??\./));
  const topLevel = matches(cliCode, /[sS]ettings\??\.merged\??\.(\w+)/g);
  return keys.filter((key) => key[0] in schema || topLevel.includes(key[0]));
}

/** Other names that the CLI takes for its tools. Each word in the code that lists them is tried. */
function toolAliases() {
  const words = matches(code.text(/\/tools\/tool-names\.[jt]s$/), /(\w+)/g);
  if (!words.length) return Object.keys(host.TOOL_LEGACY_ALIASES);
  return words.filter((word) => host.isValidToolName(word) && !host.ALL_BUILTIN_TOOL_NAMES.includes(word));
}

/** The types that the registry takes. A runtime hook is a function, which no file can hold. */
async function hookTypes() {
  const named = [...Object.values(host.HookType), ...matches(host.HookRegistry.toString(), /["'](\w+)["']/g)];
  const types = [];
  for (const type of new Set(named)) {
    const isNamed = Object.values(host.HookType).includes(type);
    const isTaken = isNamed || (await loaders.accepts("hooks", oneHook({ type, command: "a" })));
    if (isTaken && type !== "runtime") types.push(type);
  }
  return types;
}

/** For each kind of file, the `${variables}` that neither its loader nor the hook runner sets. */
async function unsetVariables() {
  const command = variables.map((name) => `\${${name}}`).join(" ");
  const loaded = {
    settings: loaders.settings(oneHook({ type: "command", command })),
    hooks: await loaders.hooks(oneHook({ type: "command", command })),
    extension: await loaders.extension({ name: "a", version: "1", mcpServers: { a: { command } } }),
  };
  const isUnset = (name, content) =>
    JSON.stringify(content).includes(`\${${name}}`) && !RegExp(`\\b${name}\\b`).test(hookCode);
  return Object.fromEntries(
    Object.entries(loaded).map(([kind, content]) => [kind, variables.filter((name) => isUnset(name, content))]),
  );
}

const pieces = {
  settings: () => host.getSettingsSchema(),
  definitions: () => host.SETTINGS_SCHEMA_DEFINITIONS,
  telemetryTargets: () => Object.values(host.TelemetryTarget),
  settingsRead,
  agent: () => jsonSchemaOf(host.markdownFrontmatterSchema),
  "agent list": () => jsonSchemaOf(host.remoteAgentsListSchema),
  policy: () => jsonSchemaOf(host.PolicyFileSchema),
  command: () => jsonSchemaOf(host.TomlCommandDefSchema),
  tools: () => [...host.ALL_BUILTIN_TOOL_NAMES],
  toolAliases,
  events: () => Object.values(host.HookEventName),
  triggers: () => ({
    SessionStart: Object.values(host.SessionStartSource),
    SessionEnd: Object.values(host.SessionEndReason),
    PreCompress: Object.values(host.PreCompressTrigger),
  }),
  keysRead: () => ({
    "hook group": matches(hookCode, /\bdefinition\??\.(\w+)/g),
    hook: matches(hookCode, /(?:\bhookConfig|(?<!this\.|context\.)\bconfig\d*)\??\.(\w+)/g),
    extension: matches(extensionCode, /(?<!this\.)\b\w*[cC]onfig\d*\??\.(\w+)/g),
  }),
  dropsServerTrust: () => /\{ trust, \.\.\./.test(extensionCode),
  claims: testClaims,
  migratedSettings,
  hookTypes,
  unsetVariables,
};

// The CLI's code may leave a promise failing, or end the process. What was taken until then stands.
process.on("unhandledRejection", () => {});
const taken = {};
for (const [name, take] of Object.entries(pieces)) {
  try {
    taken[name] = await take();
  } catch {
    continue;
  }
  writeFileSync(`${output}.draft`, JSON.stringify(taken));
  renameSync(`${output}.draft`, output);
}
process.exit(0); // importing the CLI leaves timers running
