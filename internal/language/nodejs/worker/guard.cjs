// What the worker and the guard tell each other, apart from calls.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { inspect, promisify } = require("node:util");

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
  const shorten = (/** @type {string} */ _, /** @type {unknown} */ v) => (typeof v === "string" ? v.slice(0, 8000) : v);
  fs.writeSync(3, `${JSON.stringify({ event, ...details }, shorten)}\n`);
}

/** @param {unknown} error */
function reportException(error) {
  const trace = inspect(error);
  report("exception", { ...usersPlace(trace), trace });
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
 * Prefers the user's own files to the packages that they ship.
 * @param {string} stack
 */
function usersPlace(stack) {
  const places = placesIn(stack).filter(({ file }) => file);
  return places.find(({ file }) => !file.includes("node_modules/")) ?? places.at(0);
}

module.exports = { order, readOrder, report, reportException, relative, placesIn, usersPlace };
