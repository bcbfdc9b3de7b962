// Speaks the guard's protocol, and hands each call to a function or to a whole app.
"use strict";

const http = require("node:http");
const { order, reportException } = require("./guard.cjs");
const { Deadline } = require("./deadline.cjs");

/** @type {WeakMap<object, {response: http.ServerResponse, deadline: Deadline, bytesBefore: number}>} by socket */
const calls = new WeakMap();

/**
 * Tells the guard that a call begins, and returns its header.
 * @param {http.IncomingMessage} request
 */
function accept(request) {
  request.socket.write("HTTP/1.1 102 Processing\r\n\r\n");
  const call = String(request.headers["x-functionapp-call"]);
  const [scheme, , remoteAddress, port] = call.split(" ", 4);
  delete request.headers["x-functionapp-call"];
  // Frameworks take the scheme and the caller's address from the socket.
  Object.assign(request.socket, { encrypted: scheme === "https", remoteAddress, remotePort: Number(port) });
  return call;
}

/**
 * @param {http.RequestListener} app
 * @param {http.IncomingMessage} request
 * @param {http.ServerResponse} response
 */
function begin(app, request, response) {
  const { socket } = request;
  const deadline = new Deadline(order.timeout, accept(request));
  // Only this shows the headers that were passed to writeHead.
  deadline.isEventStream = () => /^content-type: text\/event-stream/im.test(Reflect.get(response, "_header") ?? "");
  calls.set(socket, { response, deadline, bytesBefore: socket.bytesWritten });
  response.once("finish", () => socket.writable && !request.headers.upgrade && socket.write("END\r\n"));
  // The guard hangs up at the timeout, or earlier if the caller has. The work then has the rest of its time.
  response.once("close", () => (response.writableEnded ? deadline.meet() : deadline.enforce()));
  app(request, response);
}

/**
 * Runs a whole app's listeners under the call's deadline.
 * @param {() => http.Server} server
 * @returns {http.RequestListener}
 */
function listenersOf(server) {
  return (request, response) => {
    const run = () =>
      Promise.all(
        server()
          .listeners("request")
          .map(async (each) => each.call(server(), request, response)),
      );
    const deadline = calls.get(request.socket)?.deadline;
    deadline?.run(run).catch((error) => {
      reportException(error, deadline.call);
      if (!response.headersSent) response.writeHead(500).end("Internal server error");
      else if (!response.writableEnded) response.destroy();
    });
  };
}

/**
 * @param {http.RequestListener} app
 * @param {() => http.Server} [usersServer] gets the upgrades, if it listens for them
 */
function makeServer(app, usersServer) {
  // The guard has all the limits.
  const options = { maxHeaderSize: 1 << 20, requestTimeout: 0, headersTimeout: 0, keepAliveTimeout: 0 };
  const server = http
    .createServer(options, (request, response) => begin(app, request, response))
    .on("upgrade", (request, socket, head) => {
      socket.on("error", () => {}).on("end", () => socket.end());
      if (usersServer?.().listenerCount("upgrade")) {
        calls.delete(socket);
        accept(request);
        return void usersServer().emit("upgrade", request, socket, head);
      }
      const response = new http.ServerResponse(request).on("finish", () => socket.end());
      response.shouldKeepAlive = false;
      response.assignSocket(request.socket);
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

module.exports = { calls, listenersOf, makeServer };
