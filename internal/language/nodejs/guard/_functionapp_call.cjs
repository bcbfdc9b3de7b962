// One call: its limits, its handler and its reply.
"use strict";

const { Readable, pipeline } = require("node:stream");
const { settings, log } = require("./_functionapp_settings.cjs");
const { Deadline } = require("./_functionapp_deadline.cjs");
const { holdIfLong } = require("./_functionapp_hold.cjs");

/**
 * @typedef {import("node:http").IncomingMessage} Request
 * @typedef {import("node:http").ServerResponse} Response
 * @typedef {Response & {
 *   set(headers: object): ExpressResponse, status(status: number): ExpressResponse, send(body: unknown): void,
 * }} ExpressResponse
 */

// The router hangs up on a caller whose upload is answered early, and some then never read the answer.
const UPLOAD_GRACE_MILLIS = 500;

class Call {
  /** Whether the guard has answered in the function's place. */
  refused = false;
  #lastReceived = performance.now();
  /** @type {NodeJS.Timeout | undefined} */
  #uploadGrace;

  /**
   * @param {Request} request
   * @param {Response} response
   */
  constructor(request, response) {
    this.request = request;
    this.response = response;
    this.deadline = new Deadline(settings.timeoutMillis, (stack) => {
      if (response.writableEnded) return;
      log(`stopped a call after its timeout of ${settings.timeoutMillis / 1000}s\n${stack}`.trim());
      this.refuse("timeout");
    });
    // A caller who hangs up does not end the call: its work must still be stopped.
    response.once("close", () => response.writableFinished && !this.refused && this.deadline.meet());
    setHeaders(response);

    const length = Number(request.headers["content-length"] ?? 0);
    if (length > settings.maxRequestBytes) this.#refuseBody();
    if (length > 0 || request.headers["transfer-encoding"]) this.#watchBody();
    if (length > 0 && settings.replyHoldMillis > 0 && !this.refused) holdIfLong(response, () => this.#lastReceived);
  }

  /** @param {Function} handler */
  run(handler) {
    if (this.refused) return;
    const { request, response, deadline } = this;
    const context = Object.defineProperty({ request, response }, "signal", { get: () => deadline.signal });
    /** @type {(status?: number, body?: unknown, headers?: object) => void} */
    const callback = (status, body, headers) => void (status && this.#answer(status, body, headers));
    // As in the stock server, the number of declared parameters picks the style.
    const inputs = [context, callback].slice(0, handler.length);
    deadline
      .run(async () => {
        const result = await handler(...inputs);
        if (response.headersSent || result === response) return;
        if (inputs.length < 2 || Number.isInteger(result?.status)) this.#answer(...interpret(result));
      })
      .catch((error) => this.#fail(error));
  }

  /** @param {keyof typeof settings.replies} kind */
  refuse(kind) {
    const { response } = this;
    this.refused = true;
    if (kind !== "timeout") this.deadline.meet();
    if (response.writableEnded) return;
    if (response.headersSent) {
      response.destroy();
      return;
    }
    response.getHeaderNames().forEach((name) => response.removeHeader(name));
    // Unwinding may have cut through this connection's parser.
    if (kind === "timeout") response.setHeader("Connection", "close");
    const { status, body } = settings.replies[kind];
    sendJSON(setHeaders(response), status, body);
  }

  /**
   * @param {number} status
   * @param {unknown} body
   * @param {object} [headers]
   */
  #answer(status, body, headers) {
    if (this.refused || this.deadline.overdue) return;
    const response = /** @type {ExpressResponse} */ (this.response);
    setHeaders(response.set(headers ?? {}).status(status));
    if (body instanceof Readable) {
      pipeline(body, response, (error) => error && !this.refused && log("the reply was cut short", error));
    } else {
      response.send(body);
      this.deadline.meet();
    }
  }

  /** @param {unknown} error */
  #fail(error) {
    if (this.refused) return;
    log("the function failed", error);
    if (!this.response.headersSent) this.#answer(500, "Internal server error");
    else if (!this.response.writableEnded) this.response.destroy();
  }

  #refuseBody() {
    this.refused = true;
    this.deadline.meet();
    this.#uploadGrace = setTimeout(() => this.refuse("tooLarge"), UPLOAD_GRACE_MILLIS);
  }

  /** Counts the body as Node's parser hands it over, whether or not anyone reads it. */
  #watchBody() {
    const { request } = this;
    const push = request.push;
    let size = 0;
    request.push = (chunk) => {
      size += chunk?.length ?? 0;
      if (size > settings.maxRequestBytes && !this.refused) this.#refuseBody();
      if (this.refused) {
        if (chunk === null && this.#uploadGrace) {
          clearTimeout(this.#uploadGrace);
          this.refuse("tooLarge");
        }
        return true; // The rest is dropped, and with it the end, so nobody takes a part for the whole.
      }
      this.#lastReceived = performance.now();
      return push.call(request, chunk);
    };
  }
}

/**
 * Reads a handler's result. The stock server would leave any but the first kind unanswered.
 * @param {any} result
 * @returns {[status: number, body: unknown, headers?: object]}
 */
function interpret(result) {
  if (result === undefined || result === null) throw new Error("it returned nothing; return {status, body}");
  const status = [result.status, result.statusCode].find(Number.isInteger);
  if (status) return [status, result.body, result.headers];
  const keys = result.constructor === Object ? Object.keys(result) : [];
  if (keys.includes("body") && keys.every((key) => key === "body" || key === "headers")) {
    return [200, result.body, result.headers];
  }
  return [200, result];
}

/** @param {Response} response */
function setHeaders(response) {
  for (const name in settings.headers) response.setHeader(name, settings.headers[name]);
  return response;
}

/**
 * @param {Response} response
 * @param {number} status
 * @param {string} body
 */
function sendJSON(response, status, body) {
  response.writeHead(status, { "Content-Type": "application/json", "Content-Length": Buffer.byteLength(body) });
  response.end(body);
}

module.exports = { Call, sendJSON };
