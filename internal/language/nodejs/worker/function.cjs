// Calls a function from behind Express, as plain Fission does.
"use strict";

const { createRequire } = require("node:module");
const { Readable, pipeline } = require("node:stream");
const { order, reportException } = require("./guard.cjs");
const { calls } = require("./server.cjs");

/** @typedef {import("express")} Express */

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
  /** @type {(request: object, response: unknown, rawBody: Buffer) => void} */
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
        (error) => error && error.code !== "ERR_STREAM_PREMATURE_CLOSE" && reportException(error, deadline.call),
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
      else if (inputs.length < 2 || isAnswer(result)) answer(...interpret(result));
    })
    .catch((error) => {
      if (deadline.overdue) return;
      reportException(error, deadline.call);
      if (!response.headersSent) answer(500, "Internal server error");
      else if (!response.writableEnded) response.destroy();
      deadline.meet();
    });
}

/**
 * A handler that may call back can return its answer instead, as on AWS Lambda.
 * @param {any} result
 */
function isAnswer(result) {
  return (
    [result?.status, result?.statusCode].some(Number.isInteger) || (result?.constructor === Object && "body" in result)
  );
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

module.exports = { expressIn, makeApp };
