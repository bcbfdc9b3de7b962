// Sees the errors that Express and Fastify catch, and leaves it to them to answer.
"use strict";

const { subscribe } = require("node:diagnostics_channel");
const { reportException } = require("./guard.cjs");
const { calls } = require("./server.cjs");

/** @type {WeakSet<object>} The responses whose error has been seen. */
const seen = new WeakSet();

/**
 * Reports an error once it shows that it fails the call. Apps also throw to answer with a 404.
 * @param {unknown} error
 * @param {import("node:http").ServerResponse} response
 */
function notice(error, response) {
  if (seen.has(response)) return;
  seen.add(response);
  const call = calls.get(response.req.socket)?.deadline.call;
  if (response.headersSent) return reportException(error, call);
  const { writeHead } = response;
  response.writeHead = (/** @type {number} */ status, /** @type {any[]} */ ...rest) => {
    if (status >= 500) reportException(error, call);
    return writeHead.call(response, status, ...rest);
  };
}

/** Must come before the code makes its app. */
function watchFastify() {
  subscribe("fastify.initialization", (/** @type {any} */ { fastify }) =>
    fastify.addHook(
      "onError",
      /** @type {(request: unknown, reply: any, error: unknown, done: () => void) => void} */
      (_request, reply, error, done) => {
        notice(error, reply.raw);
        done();
      },
    ),
  );
}

/** @param {any} app Express or Connect, with its routes in place */
function watchExpress(app) {
  /** @type {(error: unknown, request: unknown, response: import("node:http").ServerResponse, next: Function) => void} */
  const last = (error, _request, response, next) => {
    notice(error, response);
    next(error);
  };
  app.use?.(last);
  // An error handler of the app's own would keep the error from that one. Express 4 and 5 name these differently.
  const layer = (app._router ?? app.router)?.stack?.[0]?.constructor.prototype;
  for (const name of ["handle_error", "handleError"]) {
    const handle = layer?.[name];
    if (!handle) continue;
    /** @type {(this: unknown, ...args: Parameters<typeof last>) => void} */
    layer[name] = function (error, request, response, next) {
      notice(error, response);
      return handle.call(this, error, request, response, next);
    };
  }
}

module.exports = { watchExpress, watchFastify };
