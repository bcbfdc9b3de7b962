// What the worker and the guard tell each other, apart from calls.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { inspect, promisify, types } = require("node:util");

const order = {
  socket: "",
  codeDir: "",
  entrypoint: "",
  timeout: 0,
  loadTimeout: 0,
  maxBody: 0,
  concurrency: 0,
  receivedAt: 0,
};

/** Waits for the guard's order, and sets the variables that come with it. */
async function readOrder() {
  const [socket, codeDir, entrypoint, ...rest] = String(await promisify(fs.readFile)(0)).split("\0");
  const [timeout, loadTimeout, maxBody, concurrency] = rest.map(Number);
  Object.assign(order, {
    socket,
    entrypoint,
    timeout,
    loadTimeout,
    maxBody,
    concurrency,
    receivedAt: performance.now(),
  });
  order.codeDir = fs.realpathSync(codeDir);
  for (const variable of rest.slice(4, -1)) {
    const [name] = variable.split("=", 1);
    process.env[name] = variable.slice(name.length + 1);
  }
}

/**
 * @param {"started" | "loaded" | "failed" | "exception" | "stopped"} event
 * @param {object} [details]
 */
function report(event, details) {
  fs.writeSync(3, `${JSON.stringify({ event, ...details }, (_, value) => shorten(value))}\n`);
}

/**
 * Leaves out the middle of a long text, with the mark that the guard knows.
 * @param {unknown} value
 */
function shorten(value) {
  if (typeof value !== "string" || value.length <= 8000) return value;
  return `${value.slice(0, 4000)}[...cut...]${value.slice(-4000)}`;
}

/**
 * @param {unknown} error
 * @param {string} [call] the guard's header of the call that it came from
 */
function reportException(error, call) {
  // By default, inspect would cut a long text, and a Secret in it.
  const trace = typeof error === "string" ? error : inspect(error, { maxStringLength: null });
  if (!types.isNativeError(error) && !(error instanceof Error))
    return report("exception", { type: "throw", message: trace, trace, call });
  const message = String(error.message);
  // A message may quote another stack.
  const place = ownPlace(String(error.stack).replace(`: ${message}`, ""));
  report("exception", { type: error.constructor?.name, message, ...place, trace, call });
}

/**
 * Names a file, given as a path or URL, as the user does. It is empty for a file that is not theirs.
 * @param {string} location
 */
function relative(location) {
  const name = location.startsWith("file://") ? decodeURIComponent(new URL(location).pathname) : location;
  return name.startsWith(order.codeDir + path.sep) ? name.slice(order.codeDir.length + 1) : "";
}

/**
 * The places that a stack trace names, innermost first.
 * @param {string} stack
 */
function placesIn(stack) {
  const places = stack.matchAll(/(?:^|at (?:async )?|\()((?:file:\/\/|node:|\/)[^\n()]*?):(\d+)(?::\d+\)?)?$/gm);
  return Array.from(places, ([, location, line]) => ({ location, file: relative(location), line: Number(line) }));
}

/**
 * The innermost place in the user's own files.
 * @param {string} stack
 */
function ownPlace(stack) {
  const place = placesIn(stack).find(({ file }) => file && !file.includes("node_modules/"));
  return place && { file: place.file, line: place.line };
}

/**
 * Prefers the user's own files to the packages that they ship.
 * @param {string} stack
 */
function usersPlace(stack) {
  return ownPlace(stack) ?? placesIn(stack).find(({ file }) => file);
}

module.exports = { order, readOrder, report, reportException, relative, placesIn, ownPlace, usersPlace };
