// The worker for Node.js: it runs the guard's calls, side by side, behind Express.
"use strict";

const http = require("node:http");
const { createRequire } = require("node:module");
const { Readable, pipeline } = require("node:stream");
const { inspect } = require("node:util");
const { order, readOrder, report, reportException, usersPlace } = require("./guard.cjs");
const { Deadline, startWatchdog } = require("./deadline.cjs");
const { findFunction, explain } = require("./load.cjs");

/** @typedef {import("express")} Express */

/** @type {WeakMap<object, {response: http.ServerResponse, deadline: Deadline, bytesBefore: number}>} by socket */
const calls = new WeakMap();

/**
 * @param {string} folder
 * @returns {Express}
 */
function expressIn(folder) {
  return createRequire(`${folder}/`)("express");
}

/**
 * Parses bodies as plain Fission does, and keeps the bytes too.
 * @param {Express} express
 * @param {Function} handler
 */
function makeApp(express, handler) {
  const limit = process.env.BODY_PARSER_LIMIT || order.maxBody;
  /** @type {(request: http.IncomingMessage, response: unknown, rawBody: Buffer) => void} */
  const verify = (request, _, rawBody) => void Object.assign(request, { rawBody });
  return express()
    .use(
      // Most calls have no body, and are spared the parsers.
      (request, response, next) => (request.headers["content-length"] ? next() : call(handler, request, response)),
      express.urlencoded({ limit, verify, extended: false }),
      express.json({ limit, verify }),
      express.raw({ limit, verify }),
      express.text({ limit, verify, type: "text/*" }),
      (request, response) => call(handler, request, response),
    )
    .use(refuseBody);
}

/**
 * Express's own answer would show the caller a stack trace.
 * @param {Error & {status?: number}} error
 * @param {unknown} _request
 * @param {import("express").Response} response
 * @param {unknown} _next
 */
function refuseBody(error, _request, response, _next) {
  response.status(error.status ?? 400).type("text/plain");
  response.send(`The request's body cannot be read: ${error.message}`);
}

/**
 * @param {http.RequestListener} app
 * @param {http.IncomingMessage} request
 * @param {http.ServerResponse} response
 */
function begin(app, request, response) {
  const { socket } = request;
  socket.write("HTTP/1.1 102 Processing\r\n\r\n");
  const [scheme, , remoteAddress, port] = String(request.headers["x-functionapp-call"]).split(" ");
  delete request.headers["x-functionapp-call"];
  // Express takes the scheme and the caller's address from the socket.
  Object.assign(socket, { encrypted: scheme === "https", remoteAddress, remotePort: Number(port) });
  const deadline = new Deadline(order.timeout);
  calls.set(socket, { response, deadline, bytesBefore: socket.bytesWritten });
  response.once("finish", () => socket.writable && !request.headers.upgrade && socket.write("END\r\n"));
  // The guard hangs up at the timeout, or earlier if the caller has. The work then has the rest of its time.
  response.once("close", () => (response.writableEnded ? deadline.meet() : deadline.enforce()));
  app(request, response);
}

/**
 * @param {Function} handler
 * @param {import("express").Request} request
 * @param {import("express").Response} response
 */
function call(handler, request, response) {
  const begun = calls.get(request.socket);
  if (!begun) return;
  const { deadline, bytesBefore } = begun;
  /** @type {(status?: number, body?: unknown, headers?: object) => void} */
  const answer = (status, body, headers) => {
    if (!status || deadline.overdue) return;
    response.set(headers ?? {}).status(status);
    if (Symbol.asyncIterator in Object(body)) {
      pipeline(
        body instanceof Readable ? body : Readable.from(/** @type {AsyncIterable<unknown>} */ (body)),
        response,
        (error) => error && error.code !== "ERR_STREAM_PREMATURE_CLOSE" && reportException(error),
      );
    } else {
      response.send(body);
      deadline.meet();
    }
  };
  const context = Object.defineProperty({ request, response }, "signal", { get: () => deadline.signal });
  // As on plain Fission, the number of declared parameters picks the style.
  const inputs = [context, answer].slice(0, handler.length);
  deadline
    .run(async () => {
      const result = await handler(...inputs);
      // A handler that has written to the socket of an upgrade has taken it over.
      if (request.headers.upgrade && request.socket.bytesWritten > bytesBefore) deadline.meet();
      else if (response.headersSent || result === response) return;
      else if (inputs.length < 2 || Number.isInteger(result?.status)) answer(...interpret(result));
    })
    .catch((error) => {
      if (deadline.overdue) return;
      reportException(error);
      if (!response.headersSent) answer(500, "Internal server error");
      else if (!response.writableEnded) response.destroy();
      deadline.meet();
    });
}

/**
 * Reads a handler's result. Plain Fission would leave any but the first kind unanswered.
 * @param {any} result
 * @returns {[status: number, body: unknown, headers?: object]}
 */
function interpret(result) {
  if (result === undefined || result === null) throw new Error("it returned nothing; return {status, body}");
  if (result[Symbol.toStringTag] === "Response") {
    // What fetch has decoded no longer has its encoding or its length.
    const headers = [...result.headers].filter(([name]) => !/^(content|transfer)-(encoding|length)$/.test(name));
    return [
      result.status,
      result.body ?? "",
      { ...Object.fromEntries(headers), "set-cookie": result.headers.getSetCookie() },
    ];
  }
  const status = [result.status, result.statusCode].find(Number.isInteger);
  if (status) return [status, result.body, result.headers];
  const keys = result.constructor === Object ? Object.keys(result) : [];
  const wrapped = keys.includes("body") && keys.every((key) => key === "body" || key === "headers");
  return wrapped ? [200, result.body, result.headers] : [200, result];
}

/** @param {http.RequestListener} app */
function makeServer(app) {
  // The guard has all the limits.
  const options = { maxHeaderSize: 1 << 20, requestTimeout: 0, headersTimeout: 0, keepAliveTimeout: 0 };
  const server = http
    .createServer(options, (request, response) => begin(app, request, response))
    .on("upgrade", (request, socket) => {
      const response = new http.ServerResponse(request).on("finish", () => socket.end());
      response.shouldKeepAlive = false;
      response.assignSocket(request.socket);
      socket.on("error", () => {}).on("end", () => socket.end());
      begin(app, request, response);
    })
    .on("connection", (socket) => {
      Object.defineProperties(socket, { remoteAddress: { writable: true }, remotePort: { writable: true } });
      socket.on("end", () => hangUp(socket));
    });
  // Under a limit, a call keeps its place when its caller leaves, since its code still runs.
  return Object.assign(server, { httpAllowHalfOpen: order.concurrency > 0 });
}

/** @param {import("node:net").Socket} socket */
function hangUp(socket) {
  const { response, deadline } = calls.get(socket) ?? {};
  if (!order.concurrency || !response || !deadline || response.writableEnded) return;
  if (response.headersSent || deadline.met) socket.end();
  else setTimeout(() => socket.destroy(), deadline.due - performance.now());
}

/** @param {Express | undefined} express */
async function load(express) {
  const exit = process.exit;
  let loading = true;
  process.exit = (code) => {
    if (loading) throw new Error(`process.exit(${code ?? ""}) was called`);
    return exit(code);
  };
  const deadline = new Deadline(order.loadTimeout);
  process.on("SIGXCPU", () => loading && report("failed", { ...usersPlace(deadline.stack), trace: deadline.stack }));
  const app = makeApp(express ?? expressIn(order.codeDir), await deadline.run(() => findFunction(order.entrypoint)));
  loading = false;
  deadline.meet();
  return app;
}

/** The guard sends it once all calls are done. The handlers that the code has installed run first. */
function exitAtSigterm() {
  const listeners = process.listeners("SIGTERM");
  process.removeAllListeners("SIGTERM").on("SIGTERM", async () => {
    await Promise.all(listeners.map(async (listener) => listener("SIGTERM"))).catch(reportException);
    process.exit(0);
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
  process.on("uncaughtException", reportException);
  try {
    makeServer(await load(express)).listen(order.socket, () => report("loaded"));
    exitAtSigterm();
  } catch (error) {
    report("failed", { ...explain(error), trace: error instanceof Error ? inspect(error) : "" });
  }
}

main();
