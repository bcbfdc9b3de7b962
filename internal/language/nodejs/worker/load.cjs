// Finds and imports the user's function, or says exactly why it cannot.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { inspect } = require("node:util");
const vm = require("node:vm");
const { order, relative, usersPlace } = require("./guard.cjs");

const EXTENSIONS = [".js", ".mjs", ".cjs"];
const DEFAULT_EXPORTS = ["default", "handler", "main"];

class LoadError {
  /**
   * @param {"SyntaxError" | "EntrypointNotFound" | "LoadFailed"} reason
   * @param {string} message
   * @param {{file?: string, line?: number}} [place]
   */
  constructor(reason, message, { file, line } = {}) {
    Object.assign(this, { reason, message, file, line });
  }
}

/** @param {string} entrypoint */
async function findFunction(entrypoint) {
  if (entrypoint === "") return exportOf(defaultScript() ?? noScript("index.js or main.js"));
  const whole = scriptNamed(entrypoint);
  const dot = entrypoint.lastIndexOf(".");
  if (dot < 0) return findByWord(entrypoint, whole);
  if (whole) return exportOf(whole);
  if (EXTENSIONS.includes(entrypoint.slice(dot))) noScript(entrypoint);
  const stem = entrypoint.slice(0, dot);
  return exportOf(scriptNamed(stem) ?? noScript(`${stem}.js`), entrypoint.slice(dot + 1));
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
    const found = pick(await importFile(file), word);
    if (found) return found;
  }
  return exportOf(namesake);
}

/**
 * @param {string} file
 * @param {string} [name]
 */
async function exportOf(file, name) {
  const exported = await importFile(file);
  const found = (name ? [name] : DEFAULT_EXPORTS).map((each) => pick(exported, each)).find(Boolean);
  if (found) return found;
  const names = new Set([...Object.keys(exported), ...Object.keys(exported.default ?? {})]);
  const offered = [...names].filter((each) => each !== "module.exports" && pick(exported, each));
  const cure = offered.length
    ? `set entrypoint to one of: ${offered.join(", ")}`
    : `add "module.exports.${name ?? "handler"} = ..." or "export function ${name ?? "handler"}"`;
  const wanted = name ?? "default, handler or main";
  throw new LoadError("EntrypointNotFound", `${file} exports no function named ${wanted}; ${cure}`, { file });
}

/**
 * CommonJS exports sit under "default", and so do those of ESM compiled to CommonJS.
 * @param {Record<string, any>} exported
 * @param {string} name
 * @returns {Function | undefined}
 */
function pick(exported, name) {
  const inherited = name in Function.prototype && !Object.hasOwn(exported.default ?? {}, name);
  return [exported[name], inherited ? undefined : exported.default?.[name]].find((each) => typeof each === "function");
}

/** @param {string} file */
function importFile(file) {
  return import(pathToFileURL(path.join(order.codeDir, file)).href);
}

function defaultScript() {
  const scripts = topScripts();
  const named = [declaredMain(), "index", "main"].map(scriptNamed).find(Boolean);
  return named ?? (scripts.length === 1 ? scripts[0] : undefined);
}

function declaredMain() {
  const manifest = path.join(order.codeDir, "package.json");
  if (!fs.existsSync(manifest)) return "";
  try {
    return String(JSON.parse(fs.readFileSync(manifest, "utf8").replace(/^\uFEFF/, "")).main ?? "");
  } catch (error) {
    throw new LoadError("SyntaxError", `package.json is not valid JSON: ${error}`, { file: "package.json" });
  }
}

/** @param {string} stem with or without its extension */
function scriptNamed(stem) {
  return ["", ...EXTENSIONS]
    .map((extension) => relative(path.join(order.codeDir, stem + extension)))
    .find((file) => EXTENSIONS.includes(path.extname(file)) && fs.existsSync(path.join(order.codeDir, file)));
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
  const text = `${error}`.replace(/\nRequire stack:[^]*/, "").replaceAll(order.codeDir + path.sep, "");
  const stack = stackWithSource(error);
  const place = usersPlace(stack) ?? placeOfImport(error.message);
  // A parser's error opens with the place and its source; one from JSON.parse, say, does not.
  const [opening, source = ""] = stack.split("\n");
  if (error instanceof SyntaxError && usersPlace(opening) && !/requested module|Named export/.test(text)) {
    return new LoadError("SyntaxError", [error.message, source.trim()].filter(Boolean).join(": "), place);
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
  return { file, line: lines.findIndex((line) => /\b(import|from)\b/.test(line) && names(line)) + 1 };
}

module.exports = { findFunction, explain };
