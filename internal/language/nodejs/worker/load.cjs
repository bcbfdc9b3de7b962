// Finds and imports the user's function or app, or says exactly why it cannot.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { inspect } = require("node:util");
const vm = require("node:vm");
const { awaitListen, hasListened, isApp } = require("./apps.cjs");
const { order, relative, usersPlace } = require("./guard.cjs");
const { callsListen, importFile, openFile, runFile } = require("./start.cjs");

const EXTENSIONS = [".js", ".mjs", ".cjs"];
const DEFAULT_EXPORTS = ["default", "handler", "main", "app", "application", "server"];
const APP_FILES = ["server", "app", "src/index", "src/main", "src/server", "src/app"];

/** @type {Map<string, {source: string, line?: number, error?: string}>} The scripts that the operator has made of TypeScript. */
let compiled = new Map();

class LoadError {
  /**
   * @param {"SyntaxError" | "EntrypointNotFound" | "LoadFailed" | "LoadTimeout"} reason
   * @param {string} message
   * @param {{file?: string, line?: number}} [place]
   */
  constructor(reason, message, { file, line } = {}) {
    Object.assign(this, { reason, message, file, line });
  }
}

/**
 * Returns an export in a box, since a Fastify app would pass for a promise. The box is empty if the code only calls listen.
 * @param {string} entrypoint
 * @returns {Promise<{found?: any}>}
 */
async function findExport(entrypoint) {
  const manifest = path.join(order.codeDir, "_functionapp_compiled.json");
  if (fs.existsSync(manifest)) {
    compiled = new Map(Object.entries(JSON.parse(fs.readFileSync(manifest, "utf8"))));
    process.setSourceMapsEnabled(true);
  }
  if (entrypoint === "") return exportOf(defaultScript() ?? noScript("index.js or main.js"), "", startScript());
  const whole = programNamed(entrypoint);
  const split = Math.max(entrypoint.lastIndexOf("."), entrypoint.lastIndexOf(":"));
  if (split < 0) return findByWord(entrypoint, whole);
  if (whole) return exportOf(whole);
  if (/\.([cm]?[jt]s|tsx)$/.test(entrypoint)) noScript(entrypoint);
  const stem = entrypoint.slice(0, split);
  return exportOf(scriptNamed(stem) ?? noScript(`${stem}.js`), entrypoint.slice(split + 1));
}

/**
 * A bare word is an export of the default file. Failing that it is a file, as on plain Fission.
 * @param {string} word
 * @param {string | undefined} namesake
 */
async function findByWord(word, namesake) {
  const script = word.includes("/") ? undefined : defaultScript();
  if (!namesake) return exportOf(script ?? noScript(`${word}.js, index.js or main.js`), word);
  for (const file of script ? [script, namesake] : [namesake]) {
    const found = pick(await (file === namesake ? openFile : importFile)(file), word);
    if (found) return { found };
  }
  return exportOf(namesake);
}

/**
 * @param {string} file
 * @param {string} [name]
 * @param {string} [starter] the script that starts the app, if the file holds one
 */
async function exportOf(file, name, starter = file) {
  const exported = await (name ? importFile : openFile)(file);
  const found = (name ? [name] : DEFAULT_EXPORTS).map((each) => pick(exported, each)).find(Boolean);
  if (found && (name || !isApp(found))) return { found };
  if (!name && (await startApp(file, starter, Boolean(found)))) return { found };
  const names = new Set([...Object.keys(exported), ...Object.keys(exported.default ?? {})]);
  const offered = [...names].filter((each) => each !== "module.exports" && pick(exported, each));
  let cure = offered.length
    ? `set entrypoint to one of: ${offered.join(", ")}`
    : `add "module.exports.${name || "handler"} = ..." or "export function ${name || "handler"}"`;
  if (offered.includes("fetch"))
    cure = "start an app that has only fetch with an adapter, such as serve of @hono/node-server";
  const wanted = name || "default, handler, main or app, and starts no HTTP server";
  file = sourceName(file);
  throw new LoadError("EntrypointNotFound", `${file} exports no function named ${wanted}; ${cure}`, { file });
}

/**
 * Resolves to whether there is an app to serve. One that is going to listen is not ready until it does.
 * @param {string} file
 * @param {string} starter
 * @param {boolean} exported
 */
async function startApp(file, starter, exported) {
  if (starter !== file && !hasListened()) await runFile(starter);
  else if (exported && !callsListen(file)) return true;
  const outcome = await awaitListen(order.loadTimeout - (performance.now() - order.receivedAt) - 500);
  if (exported && outcome === "late") {
    const cure = "raise loadTimeout, or name the export in entrypoint, such as server.default, to serve it at once";
    throw new LoadError("LoadTimeout", `the app has not called listen in time; ${cure}`, { file: sourceName(starter) });
  }
  return exported || outcome === "listening";
}

/** @param {string} file */
const sourceName = (file) => compiled.get(file)?.source ?? file;

/**
 * CommonJS exports sit under "default", and so do those of ESM compiled to CommonJS.
 * @param {Record<string, any>} exported
 * @param {string} name
 */
function pick(exported, name) {
  const inherited = name in Function.prototype && !Object.hasOwn(exported.default ?? {}, name);
  const places = [exported[name], inherited ? undefined : exported.default?.[name]];
  return places.find((each) => typeof each === "function" || isApp(each));
}

/** The last script that "npm start" names. Earlier ones are preloaded, or prepare its work. */
function startScript() {
  const words = String(readManifest().scripts?.start ?? "").split(/\s+/);
  return words.flatMap((word) => (/[./]/.test(word) && programNamed(word)) || []).at(-1);
}

/** The user's own JavaScript comes before what was compiled from TypeScript. */
function defaultScript() {
  const { main } = readManifest();
  const named = (/** @type {string[]} */ stems) => stems.flatMap((stem) => scriptNamed(stem) ?? []);
  const [usual, top] = [named([String(main ?? ""), "index", "main"]), topScripts()];
  const own = (/** @type {string[]} */ files) => files.filter((file) => !compiled.has(file));
  const only = (/** @type {string[]} */ files) => (files.length === 1 ? files[0] : undefined);
  return (
    own(usual)[0] ?? only(own(top).filter(isNoConfig)) ?? usual[0] ?? startScript() ?? named(APP_FILES)[0] ?? only(top)
  );
}

/** @param {string} file */
const isNoConfig = (file) => !/\.config\.[cm]?js$/.test(file);

function readManifest() {
  const manifest = path.join(order.codeDir, "package.json");
  if (!fs.existsSync(manifest)) return {};
  try {
    return JSON.parse(fs.readFileSync(manifest, "utf8").replace(/^\uFEFF/, ""));
  } catch (error) {
    throw new LoadError("SyntaxError", `package.json is not valid JSON: ${error}`, { file: "package.json" });
  }
}

/** @param {string} stem with or without its extension. That of a TypeScript file names what it was compiled to. */
function scriptNamed(stem) {
  return ["", ...EXTENSIONS]
    .map((extension) => relative(path.join(order.codeDir, stem + extension)).replace(/\.([cm]?)tsx?$/, ".$1js"))
    .find((file) => EXTENSIONS.includes(path.extname(file)) && fs.existsSync(path.join(order.codeDir, file)));
}

/** @param {string} name also that of a script without an extension, such as bin/www */
function programNamed(name) {
  const file = path.join(order.codeDir, name);
  const isBare = name.includes("/") && !path.extname(name) && fs.statSync(file, { throwIfNoEntry: false })?.isFile();
  return scriptNamed(name) ?? ((isBare && relative(file)) || undefined);
}

function topScripts() {
  return fs.readdirSync(order.codeDir).filter((name) => name[0] !== "." && scriptNamed(name) === name);
}

/**
 * @param {string} wanted
 * @returns {never}
 */
function noScript(wanted) {
  const found = topScripts().join(", ") || "no script";
  throw new LoadError(
    "EntrypointNotFound",
    `there is no ${wanted}; set entrypoint to file.export (the top folder has ${found})`,
  );
}

/** @param {unknown} error */
function explain(error) {
  if (error instanceof LoadError) return error;
  if (!(error instanceof Error)) return new LoadError("LoadFailed", `the code threw ${inspect(error)} while it loaded`);
  // A file that did not compile throws when it is loaded, unless an import of one of its names fails first.
  for (const [script, { source, line, error: message }] of compiled) {
    if (message && error.message.includes(path.basename(script)))
      return new LoadError("SyntaxError", message, { file: source, line });
  }
  const text = `${error}`.replace(/\nRequire stack:[^]*/, "").replaceAll(order.codeDir + path.sep, "");
  const stack = stackWithSource(error);
  const place = usersPlace(stack) ?? placeOfImport(error.message);
  // A parser's error opens with the place and its source; one from JSON.parse, say, does not.
  const [opening, source = ""] = stack.split("\n");
  if (error instanceof SyntaxError && usersPlace(opening) && !/requested module|Named export/.test(text)) {
    return new LoadError("SyntaxError", [error.message, source.trim()].filter(Boolean).join(": "), place);
  }
  if (compiled.size && /Cannot find (module|package) '[@~#]\//.test(text)) {
    const cure = "the paths of tsconfig.json are not read, so write a relative import, or compile in build.command";
    return new LoadError("LoadFailed", `${text}; ${cure}`, place);
  }
  const cure = /Cannot find (module|package)|requested module|Named export/.test(text)
    ? "correct the import, or add the module to the dependencies in package.json or to the app's files"
    : "this happened while the module was imported, before any call";
  return new LoadError("LoadFailed", `${text}; ${cure}`, place);
}

/**
 * Node knows where an ES module's syntax error is, but tells only when the error leaves a vm script.
 * @param {Error} error
 */
function stackWithSource(error) {
  if (error instanceof SyntaxError) {
    try {
      vm.runInNewContext("throw error", { error });
    } catch {
      // The same error, with its stack rewritten.
    }
  }
  return String(error.stack);
}

/**
 * A failed "import" has no stack frame, so its line is looked up in the source.
 * @param {string} message
 */
function placeOfImport(message) {
  const [, missing = "", importer = ""] = message.match(/'(.+)'.* imported from (.+)/) ?? [];
  const file = relative(importer);
  if (!file) return undefined;
  const lines = fs.readFileSync(path.join(order.codeDir, file), "utf8").split("\n");
  const names = (/** @type {string} */ line) =>
    line.split(/["']/).some((part, i) => i % 2 && `/${part}/`.includes(`/${path.basename(missing)}/`));
  if (compiled.has(file)) return { file: compiled.get(file)?.source };
  return { file, line: lines.findIndex((line) => /\b(import|from)\b/.test(line) && names(line)) + 1 };
}

module.exports = { findExport, explain };
