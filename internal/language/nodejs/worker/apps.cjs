// Tells whole apps from functions, and finds the HTTP server that holds an app's listeners.
"use strict";

const http = require("node:http");
const net = require("node:net");
const { createRequire } = require("node:module");
const { heartbeat } = require("./deadline.cjs");
const { watchExpress } = require("./frameworks.cjs");
const { order } = require("./guard.cjs");

/** @type {Map<http.Server, any[]>} The servers that the code has told to listen, and where it wanted them. */
const listening = new Map();
let onListen = () => {};
const hasListened = () => listening.size > 0;

/** Sends the code's servers to a free port. Its own may be the guard's, or still be held by a worker that hangs. */
function interceptListen() {
  http.Server.prototype.listen = function (/** @type {any[]} */ ...args) {
    const callback = typeof args.at(-1) === "function" ? args.pop() : undefined;
    listening.set(this, args);
    onListen();
    return net.Server.prototype.listen.call(this, { port: 0, host: "127.0.0.1" }, callback) && this;
  };
}

/**
 * Gives the code's other servers, such as one for metrics, the ports that they asked for.
 * @param {http.Server} [served]
 */
function releaseServers(served) {
  if (!served) Reflect.deleteProperty(http.Server.prototype, "listen");
  for (const [server, args] of listening) {
    if (server === served || !(args[0]?.port ?? args[0])) continue;
    const move = () => server.close(() => net.Server.prototype.listen.apply(server, /** @type {any} */ (args)));
    if (server.listening) move();
    else server.once("listening", move);
  }
}

/**
 * Waits for code that listens only after some work of its own. It gives up when no work is left, or little time.
 * @param {number} millis
 * @returns {Promise<"listening" | "idle" | "late">}
 */
async function awaitListen(millis) {
  if (hasListened()) return "listening";
  heartbeat?.unref();
  const outcome = new Promise((resolve, reject) => {
    onListen = () => resolve("listening");
    process.once("beforeExit", () => resolve("idle")).once("uncaughtException", reject);
    setTimeout(() => resolve("late"), millis).unref();
  });
  return outcome.finally(() => heartbeat?.ref());
}

/** @param {Function} listener */
function parametersOf(listener) {
  return (/\(([^)]*)/.exec(String(listener))?.[1] ?? "").split(",").map((name) => name.trim().replace(/^_/, ""));
}

/** @param {any} value Express, Connect or one of their routers */
const isExpress = (value) => typeof value === "function" && typeof value.handle === "function";

/**
 * Only the names tell (request, response) from a function's (context, callback).
 * @param {Function} value
 */
function isListener(value) {
  const [, second = ""] = parametersOf(value);
  return /^res(p|ponse)?$/.test(second) && !new RegExp(`\\b${second}\\s*\\(`).test(String(value));
}

/**
 * A listener for Google's Cloud Functions or for Vercel answers with Express's methods.
 * @param {Function} listener
 */
function needsExpress(listener) {
  return new RegExp(`\\b${parametersOf(listener)[1]}\\s*\\.(send|json|status|redirect)\\(`).test(String(listener));
}

/** @param {any} value */
function isApp(value) {
  if (typeof value === "function") return isExpress(value) || isListener(value) || parametersOf(value)[0] === "fastify";
  const isKoa = typeof value?.callback === "function" && Array.isArray(value.middleware);
  return value instanceof http.Server || value?.server instanceof http.Server || isKoa;
}

/**
 * Returns a function that gives the app's server. That may change: an app can attach WebSockets to one that it starts later.
 * @param {any} [app] what the code exports, if anything
 * @returns {Promise<() => http.Server>}
 */
async function serverOf(app) {
  const framework = createRequire(`${order.codeDir}/`);
  if (typeof app === "function" && parametersOf(app)[0] === "fastify") {
    app = framework("fastify")().register(app);
  } else if (typeof app === "function" && !isExpress(app) && needsExpress(app)) {
    const [express, limit] = [framework("express"), order.maxBody];
    app = express().use(express.json({ limit }), express.urlencoded({ limit }), express.text({ limit }), app);
  }
  if (typeof app?.ready === "function") await app.ready();
  const servers = () => [...listening.keys()];
  const holding = (/** @type {(listener: unknown) => boolean} */ test) =>
    servers().find((server) => server.listeners("request").some(test));
  const own = app
    ? [app, app.server].find((each) => each instanceof http.Server)
    : (holding(isExpress) ?? servers().at(-1));
  const spare = own ?? http.createServer(typeof app === "function" ? app : app.callback());
  for (const each of spare.listeners("request").filter(isExpress)) {
    // Without this, Express shows callers the stack of an error.
    if (!process.env.NODE_ENV) Object(each).set?.("env", "production");
    watchExpress(each);
  }
  // Socket.IO hides the app behind a listener of its own.
  const withSockets = () => servers().find((server) => server.listenerCount("upgrade"));
  return () => own ?? holding((listener) => listener === app || !isExpress(app)) ?? withSockets() ?? spare;
}

module.exports = { interceptListen, releaseServers, awaitListen, hasListened, isApp, serverOf };
