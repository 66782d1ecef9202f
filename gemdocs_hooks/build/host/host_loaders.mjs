// Passes sample files through the installed CLI's own loaders. The home folder is a throw-away one.
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";

export const LOADER_NAMES = [
  "ExtensionManager",
  "FileCommandLoader",
  "HookPlanner",
  "HookRegistry",
  "extractInjections",
  "loadExtensionPolicies",
  "loadPoliciesFromToml",
  "loadSettings",
  "loadSkillFromFile",
  "parseAgentMarkdown",
];
const USER_POLICY_TIER = 4;

function save(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
  return path;
}

// The CLI caches what it has read by folder, so each sample gets a new one.
const newFolder = () => resolve(mkdtempSync("sample-"));

/** Each method gives what the CLI made of a file's content, and throws or gives nothing if it complained. */
export class Loaders {
  constructor(host) {
    this.host = host;
  }

  /** Whether the file loads with no complaint, and has an effect. */
  async accepts(loader, content) {
    try {
      return Boolean(await this[loader](content));
    } catch {
      return false;
    }
  }

  loadedSettings(content) {
    save(resolve(".gemini", "settings.json"), content);
    return this.host.loadSettings(newFolder());
  }

  settings(content) {
    const { errors, user, merged } = this.loadedSettings(content);
    const takesEffect = ([key, value]) => isDeepStrictEqual(merged.admin[key], value);
    return !errors.length && Object.entries(user.settings.admin ?? {}).every(takesEffect) && user.settings;
  }

  extension(content) {
    const folder = dirname(save(join(newFolder(), "gemini-extension.json"), content));
    return this.host.ExtensionManager.prototype.loadExtensionConfig.call({ workspaceDir: folder }, folder);
  }

  /** The hooks that would run at a start, or before `write_file`. */
  async hooks(content) {
    const folder = newFolder();
    save(join(folder, "hooks", "hooks.json"), content);
    const variables = { extensionPath: folder, workspacePath: folder };
    const hooks = await this.host.ExtensionManager.prototype.loadExtensionHooks(folder, variables);
    const registry = new this.host.HookRegistry({
      isTrustedFolder: () => false,
      getHooks: () => undefined,
      getDisabledHooks: () => [],
      getExtensions: () => [{ isActive: true, hooks }],
    });
    await registry.initialize();
    const planner = new this.host.HookPlanner(registry);
    return (
      planner.createExecutionPlan("SessionStart", { trigger: "startup" }) ??
      planner.createExecutionPlan("BeforeTool", { toolName: "write_file" })
    );
  }

  command(content) {
    const path = save(join(newFolder(), "sample.toml"), content);
    return new this.host.FileCommandLoader(null).parseAndAdaptFile(path, dirname(path));
  }

  prompt(content) {
    return ["!{", "@{"].map((trigger) => this.host.extractInjections(content, trigger));
  }

  async policy(content) {
    const folder = dirname(save(join(newFolder(), "sample.toml"), content));
    const { errors, rules } = await this.host.loadPoliciesFromToml([folder], () => USER_POLICY_TIER);
    return !errors.length && rules.length;
  }

  async extensionPolicy(content) {
    const folder = dirname(save(join(newFolder(), "sample.toml"), content));
    return (await this.host.loadExtensionPolicies("sample", folder)).rules.length;
  }

  skill(content) {
    return this.host.loadSkillFromFile(save(join(newFolder(), "SKILL.md"), content));
  }

  agent(content) {
    return this.host.parseAgentMarkdown(save(join(newFolder(), "sample.md"), content));
  }

  /** Those of these keys, each a list of names, that loading the settings changes or moves. */
  migrated(keys) {
    const written = {};
    for (const key of keys) {
      const section = key.slice(0, -1).reduce((parent, name) => (parent[name] ??= {}), written);
      section[key.at(-1)] = true;
    }
    const loaded = this.loadedSettings(written).user.settings;
    if (isDeepStrictEqual(loaded, written)) return [];
    if (keys.length === 1) return keys;
    const half = Math.floor(keys.length / 2);
    return [...this.migrated(keys.slice(0, half)), ...this.migrated(keys.slice(half))];
  }
}
