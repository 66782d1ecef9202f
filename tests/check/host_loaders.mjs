// Usage: node host_loaders.mjs BUNDLE JOBS_FILE
// Replaces each [kind, path] in the file with whether the real CLI's loader refuses that file.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";

const [bundle, jobsFile] = process.argv.slice(2);
const chunks = readdirSync(bundle).filter((name) => name.startsWith("chunk-"));
const exportLists = chunks.map((name) =>
  readFileSync(join(bundle, name), "utf8").split("\nexport {").at(-1),
);
const moduleWith = (name) => {
  const chunk = chunks[exportLists.findIndex((list) => RegExp(`^  ${name},?$`, "m").test(list))];
  return import(pathToFileURL(join(bundle, chunk)));
};
const core = await moduleWith("loadPoliciesFromToml");
const { loadSettings } = await moduleWith("loadSettings");
const { FileCommandLoader } = await moduleWith("FileCommandLoader");
const extensions = (await moduleWith("ExtensionManager")).ExtensionManager.prototype;

async function dropsHooks(hooks) {
  const registry = new core.HookRegistry({
    isTrustedFolder: () => false,
    getHooks: () => undefined,
    getDisabledHooks: () => [],
    getExtensions: () => [{ isActive: true, hooks }],
  });
  await registry.initialize();
  const written = Object.values(hooks).flat().flatMap((group) => group.hooks ?? [group]);
  return registry.getAllHooks().length < written.length;
}

const refuses = {
  settings(path) {
    const loaded = loadSettings(dirname(dirname(path)));
    return loaded.errors.length > 0 || dropsHooks(loaded.workspace.settings.hooks ?? {});
  },
  extension: async (path) => !(await extensions.loadExtensionConfig.call({}, dirname(path))),
  hooks: async (path) => dropsHooks(await extensions.loadExtensionHooks(dirname(dirname(path)))),
  command: async (path) => !(await new FileCommandLoader(null).parseAndAdaptFile(path, "/")),
  policy: async (path) => (await core.loadPoliciesFromToml([path], () => 4)).errors.length > 0,
  skill: async (path) => !(await core.loadSkillFromFile(path)),
  agent: async (path) => !(await core.parseAgentMarkdown(path)),
};

const verdicts = [];
for (const [kind, path] of JSON.parse(readFileSync(jobsFile, "utf8"))) {
  verdicts.push(await (async () => refuses[kind](path))().catch(() => true));
}
writeFileSync(jobsFile, JSON.stringify(verdicts));
process.exit(0);
