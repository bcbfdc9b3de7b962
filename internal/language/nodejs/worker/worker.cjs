// The worker for Node.js: it runs the guard's calls side by side, for a function or a whole app.
"use strict";

const fs = require("node:fs");
const net = require("node:net");
const path = require("node:path");
const { inspect } = require("node:util");
const { order, readOrder, report, reportException, usersPlace } = require("./guard.cjs");
const { interceptListen, releaseServers, isApp, serverOf } = require("./apps.cjs");
const { Deadline, currentCall, startWatchdog } = require("./deadline.cjs");
const { watchFastify } = require("./frameworks.cjs");
const { expressIn, makeApp } = require("./function.cjs");
const { findExport, explain } = require("./load.cjs");
const { listenersOf, makeServer } = require("./server.cjs");

/**
 * Imports the code, and returns the server that takes the guard's calls for it.
 * @param {import("express") | undefined} express
 */
async function open(express) {
  interceptListen();
  watchFastify();
  const { found } = await findExport(order.entrypoint);
  if (found && !isApp(found)) {
    releaseServers();
    return { wholeApp: false, server: makeServer(makeApp(express ?? expressIn(order.codeDir), found)) };
  }
  const usersServer = await serverOf(found);
  releaseServers(usersServer());
  return { wholeApp: true, server: makeServer(listenersOf(usersServer), usersServer) };
}

/** The link lets the code import the image's packages, such as Express, where it has none of its own. */
function enterCode() {
  const packages = path.resolve("node_modules");
  try {
    if (fs.existsSync(packages)) fs.symlinkSync(packages, path.join(order.codeDir, "../node_modules"));
  } catch {
    // An earlier worker has made it.
  }
  process.chdir(order.codeDir);
}

/** @param {import("express") | undefined} express */
async function load(express) {
  const exit = process.exit;
  let loading = true;
  process.exit = (code) => {
    if (loading) throw new Error(`process.exit(${code ?? ""}) was called`);
    return exit(code);
  };
  const deadline = new Deadline(order.loadTimeout);
  process.on("SIGXCPU", () => loading && report("failed", { ...usersPlace(deadline.stack), trace: deadline.stack }));
  enterCode();
  const loaded = await deadline.run(() => open(express));
  loading = false;
  deadline.meet();
  return loaded;
}

/**
 * The guard sends it once all calls are done. The handlers that the code has installed run first.
 * Those of a whole app are used to ending the process themselves.
 * @param {boolean} wholeApp
 */
function exitAtSigterm(wholeApp) {
  const listeners = process.listeners("SIGTERM");
  process.removeAllListeners("SIGTERM").on("SIGTERM", async () => {
    await Promise.all(listeners.map(async (listener) => listener("SIGTERM"))).catch(reportException);
    if (!wholeApp || !listeners.length) process.exit(0);
  });
}

/** Has Node load and compile what the first call needs. An image may leave Express to the app's own packages. */
async function warmUp() {
  const express = expressIn(process.cwd());
  makeServer(makeApp(express, () => {}));
  await import(require("node:url").pathToFileURL(require.resolve("./guard.cjs")).href);
  return express;
}

async function main() {
  startWatchdog();
  const express = await warmUp().catch(() => undefined);
  report("started");
  await readOrder();
  process.on("uncaughtException", (error) => reportException(error, currentCall()));
  try {
    const { server, wholeApp } = await load(express);
    net.Server.prototype.listen.call(server, { path: order.socket }, () => report("loaded", { wholeApp }));
    exitAtSigterm(wholeApp);
  } catch (error) {
    report("failed", { ...explain(error), trace: error instanceof Error ? inspect(error) : "" });
  }
}

main();
