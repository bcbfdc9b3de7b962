// Steps in front of the stock server's Express application, and loads the user's
// code once Fission has been told that all is well. Importing it never fails.
"use strict";

const { timingSafeEqual } = require("node:crypto");
const channels = require("node:diagnostics_channel");
const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");
const { settings, log, noteTermination } = require("./_functionapp_settings.cjs");
const { Call, sendJSON } = require("./_functionapp_call.cjs");
const { startWatchdog } = require("./_functionapp_deadline.cjs");
const { load } = require("./_functionapp_load.cjs");

/**
 * @typedef {import("./_functionapp_call.cjs").Request} Request
 * @typedef {import("./_functionapp_call.cjs").Response} Response
 * @typedef {http.Server} Server
 */

// Tells start.sh that this pod has its code.
const STARTED = path.join(__dirname, "..", "_functionapp_started");
const ROUTER_HEADER = /^(x-fission-|x-forwarded-|forwarded$)/;
const SPECIALIZE = /^(\/v2)?\/specialize\/?($|\?)/i;
// Longer than the router keeps an idle connection. If the server closed first, a POST could be lost.
const KEEP_ALIVE_MILLIS = 120_000;
const PROBE_WAIT_MILLIS = 500;
const QUIET_POLLS = 4;
const POLL_MILLIS = 50;
const CLEAN_UP_MILLIS = 2000;

/** @type {Map<Response, Call>} */
const inFlight = new Map();
let callsBegun = 0;
let draining = false;
/** @type {Server} */
let serving;
/** @type {Function | undefined} */
let usersFunction;
/** @type {{state: "loading" | "loaded" | "failed", error?: object}} */
let progress = { state: "loading" };
/** @type {Promise<unknown>} */
let loading;
/** @type {NodeJS.SignalsListener[]} */
const usersSignalHandlers = [];

/**
 * What the stock server calls, once it has parsed the body. With two parameters, it leaves the reply to us.
 * @param {{response: Response}} context
 * @param {unknown} _callback
 */
function handler({ response }, _callback) {
  if (usersFunction) inFlight.get(response)?.run(usersFunction);
}

/**
 * @param {Server} server
 * @param {Promise<unknown>} specialized
 */
function takeOver(server, specialized) {
  const [app] = /** @type {http.RequestListener[]} */ (server.listeners("request"));
  serving = server;
  server.keepAliveTimeout = KEEP_ALIVE_MILLIS;
  server.removeListener("request", app).on("request", (request, response) => {
    if (isProbe(request)) answerProbe(response);
    else if (!SPECIALIZE.test(request.url ?? "")) admit(request, response, app);
    else if (isRouted(request)) response.writeHead(404).end();
    else if (progress.state === "loading" && restarted) app(request, response);
    // A restarted fetcher needs a yes, which the stock server would not give, and a second Function in a pool a no.
    else response.writeHead(settings.pooled ? 409 : 202).end();
  });
  process.on("SIGTERM", drain);
  startWatchdog();
  loading = specialized.then(load).then(onLoaded, onFailed).then(reclaimSignal);
}

/** @param {Function} loaded */
function onLoaded(loaded) {
  usersFunction = loaded;
  progress = { state: "loaded" };
}

/** @param {{report?: object}} error */
function onFailed(error) {
  progress = { state: "failed", error: error.report ?? { reason: "LoadFailed", message: String(error) } };
  noteTermination("load failed");
}

/**
 * @param {Request} request
 * @param {Response} response
 * @param {http.RequestListener} app
 */
async function admit(request, response, app) {
  const call = new Call(request, response);
  callsBegun++;
  inFlight.set(response, call);
  response.once("close", () => inFlight.delete(response));
  if (draining) response.shouldKeepAlive = false;
  if (progress.state === "loading") await loading;
  if (call.refused) return;
  if (usersFunction) app(request, response);
  else call.refuse("notLoaded");
}

/** @param {Response} response */
async function answerProbe(response) {
  // Most loads are brief, and the kubelet would not ask again for a second.
  if (progress.state === "loading") await Promise.race([loading, sleep(PROBE_WAIT_MILLIS)]);
  const report = { ...progress, revision: settings.revision, inFlight: inFlight.size };
  sendJSON(response, progress.state === "loaded" ? 200 : 503, JSON.stringify(report));
}

/** @param {Request} request */
function isProbe(request) {
  const header = request.headers["x-functionapp-probe"];
  if (!header || request.method !== "GET" || isRouted(request)) return false;
  const [given, token] = [Buffer.from(String(header)), Buffer.from(settings.probeToken)];
  return given.length === token.length && timingSafeEqual(given, token);
}

/** @param {Request} request */
function isRouted(request) {
  return Object.keys(request.headers).some((name) => ROUTER_HEADER.test(name));
}

/** Puts off the handlers that the user's code has installed until the calls are done. */
function reclaimSignal() {
  for (const listener of process.listeners("SIGTERM").filter((each) => each !== drain)) {
    usersSignalHandlers.push(listener);
    process.off("SIGTERM", listener);
  }
}

async function drain() {
  if (draining) return;
  draining = true;
  // The router would go on using an open connection to a pod that is about to exit.
  for (const response of inFlight.keys()) response.shouldKeepAlive = false;
  for (let quiet = 0; quiet < QUIET_POLLS;) {
    const begun = callsBegun;
    await sleep(POLL_MILLIS);
    quiet = inFlight.size > 0 || callsBegun > begun ? 0 : quiet + 1;
  }
  // Exiting takes time, in which a router could still send a call. One that is refused, it sends again.
  serving.close();
  const cleanUp = Promise.all(usersSignalHandlers.map(async (listener) => listener("SIGTERM")));
  await Promise.race([cleanUp.catch((error) => log("a SIGTERM handler failed", error)), sleep(CLEAN_UP_MILLIS)]);
  process.exit(0);
}

/**
 * Does what Fission's fetcher did when the pod was new.
 * @param {Server} server
 */
async function specialize(server) {
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const headers = { "Content-Type": "application/json" };
  const request = http.request({
    host: "127.0.0.1",
    port,
    method: "POST",
    path: "/v2/specialize",
    headers,
    agent: false,
  });
  request.end(JSON.stringify({ filepath: __dirname, functionName: "_functionapp_guard.handler" }));
  const [response] = await once(request, "response");
  const status = response.resume().statusCode;
  if (status >= 300) throw new Error(`the runtime answered ${status} when asked to load the guard`);
}

/**
 * Calls back once, with the server of the first request that passes the test.
 * @param {string} channel
 * @param {(request: Request) => boolean} test
 * @param {(server: Server) => void} then
 */
function onServer(channel, test, then) {
  channels.subscribe(channel, function listener(/** @type {any} */ { request, server }) {
    if (!test(request)) return;
    // Node skips the next subscriber if one leaves in the middle of a message.
    process.nextTick(() => channels.unsubscribe(channel, listener));
    test = () => false;
    then(server);
  });
}

// After a restart, start.sh preloads the guard. The kubelet's first probe then starts the guard.
const restarted = process.execArgv[0] === "--require" && process.execArgv[1]?.endsWith("_functionapp_guard.cjs");
if (restarted) {
  process.execArgv.splice(0, 2); // Child processes must not inherit it.
  if (require("node:worker_threads").isMainThread) {
    onServer("http.server.request.start", Boolean, (server) => takeOver(server, specialize(server)));
  }
} else {
  fs.writeFileSync(STARTED, "");
  onServer(
    "http.server.response.finish",
    (request) => SPECIALIZE.test(request.url ?? ""),
    (server) => takeOver(server, Promise.resolve()),
  );
}

module.exports = { handler };
