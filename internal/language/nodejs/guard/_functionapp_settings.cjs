// What the operator tells the guard, and the log that keeps Secret values out.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { inspect } = require("node:util");

/**
 * @type {{
 *   revision: string, entrypoint: string, probeToken: string, secretEnv?: string[],
 *   timeoutMillis: number, loadTimeoutMillis: number, maxRequestBytes: number, replyHoldMillis: number,
 *   pooled: boolean, env?: Record<string, string>, envDirs?: string[], links?: Record<string, string>,
 *   headers: Record<string, string>,
 *   replies: Record<"timeout" | "tooLarge" | "notLoaded", {status: number, body: string}>,
 * }}
 */
const settings = JSON.parse(fs.readFileSync(path.join(__dirname, "_functionapp.json"), "utf8"));

// Any run of this many characters of a Secret is hidden, since errors often quote just a part.
const FRAGMENT = 12;
// A shorter Secret than this is hidden only as a word, or "1" would wreck every message.
const WORD = 4;
const LONGEST_TEXT = 16_000;

/** @type {string[] | undefined} */
let secrets;

/** Gives a pod from a pool the variables and files that any other is born with. */
function furnish() {
  Object.assign(process.env, settings.env);
  for (const folder of (settings.envDirs ?? []).filter(fs.existsSync)) {
    for (const name of fs.readdirSync(folder)) process.env[name] = fs.readFileSync(path.join(folder, name), "utf8");
  }
  for (const [link, target] of Object.entries(settings.links ?? {})) {
    fs.mkdirSync(path.dirname(link), { recursive: true });
    if (!fs.existsSync(link)) fs.symlinkSync(target, link);
  }
  // Read before the user's code can change the environment.
  secrets = readSecrets();
}

/** Every Secret value, also in the escaped forms that errors give it. */
function readSecrets() {
  const variables = (settings.secretEnv ?? []).map((name) => process.env[name] ?? "");
  const values = [...variables, ...readAll(process.env.FUNCTIONAPP_SECRETS ?? "/secrets")].map((v) => v.trim());
  const forms = values.flatMap((v) => [
    v,
    JSON.stringify(v).slice(1, -1),
    inspect(v).slice(1, -1),
    encodeURIComponent(v),
  ]);
  return [...new Set(forms)].filter(Boolean);
}

/**
 * @param {string} name
 * @returns {string[]}
 */
function readAll(name) {
  try {
    if (!fs.statSync(name).isDirectory()) return [fs.readFileSync(name, "utf8")];
    return fs.readdirSync(name).flatMap((entry) => readAll(path.join(name, entry)));
  } catch {
    return []; // What the guard cannot read, the user's code cannot quote.
  }
}

/** @param {string} whole */
function redact(whole) {
  const text = whole.slice(0, LONGEST_TEXT);
  const hidden = new Uint8Array(text.length);
  for (const secret of (secrets ??= readSecrets())) {
    const length = Math.min(secret.length, FRAGMENT);
    for (let start = 0, end = length; end <= text.length; start++, end++) {
      if (!secret.includes(text.slice(start, end))) continue;
      if (length >= WORD || !/\w/.test(text.charAt(start - 1) + text.charAt(end))) hidden.fill(1, start, end);
    }
  }
  return text
    .split("")
    .map((character, i) => (!hidden[i] ? character : hidden[i - 1] ? "" : "[redacted]"))
    .join("");
}

/**
 * @param {string} message
 * @param {...unknown} causes
 */
function log(message, ...causes) {
  process.stderr.write(`functionapp: ${redact([message, ...causes.map((cause) => inspect(cause))].join(": "))}\n`);
}

/**
 * Leaves the operator a note on why this container ended.
 * @param {string} note
 */
function noteTermination(note) {
  const name = process.env.FUNCTIONAPP_TERMINATION_LOG ?? "/dev/termination-log";
  try {
    fs.writeFileSync(name, `functionapp: ${note}\n`, { flag: "r+" });
  } catch {
    // Outside Kubernetes there is no such file.
  }
}

/**
 * Names a file, given as a path or URL, as the user does. It is empty for a file that is not theirs.
 * @param {string} location
 */
function relative(location) {
  const name = location.startsWith("file://") ? decodeURIComponent(new URL(location).pathname) : location;
  const inside = name.startsWith(__dirname + path.sep) ? name.slice(__dirname.length + 1) : "";
  return inside.startsWith("_functionapp") ? "" : inside;
}

/**
 * The places that a stack trace names, innermost first.
 * @param {string} stack
 */
function placesIn(stack) {
  const places = stack.matchAll(/(?:^|at (?:async )?|\()((?:file:\/\/|node:|\/)[^\n()]*?):(\d+)(?::\d+\)?)?$/gm);
  return Array.from(places, ([, location, line]) => ({ location, file: relative(location), line: Number(line) }));
}

// Tells the next process that a load was fatal: by a hang, if it is not empty.
const LOADING = path.join(__dirname, "..", "_functionapp_loading");

module.exports = { settings, furnish, redact, log, noteTermination, relative, placesIn, LOADING };
