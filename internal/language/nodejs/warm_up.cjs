// Starts the stock server in a pool's pod, after the work that would otherwise keep its first caller waiting.
"use strict";

const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const { createRequire, runMain } = require("node:module");
const path = require("node:path");
const { Worker } = require("node:worker_threads");

const SERVER = path.resolve("server.js");
const GUARD_NEEDS = ["async_hooks", "crypto", "diagnostics_channel", "os", "perf_hooks", "timers/promises", "vm"];

/** Starting a thread costs more than all the rest of the guard. This one waits to be told what to run. */
async function startSpareThread() {
  const wait = () => {
    const threads = require("node:worker_threads");
    ["node:http", "node:inspector"].forEach((name) => require(name));
    threads.parentPort?.postMessage("ready");
    threads.parentPort?.once("message", ({ file, workerData }) => {
      Object.assign(threads, { workerData });
      setTimeout(require, 100, file); // Leaves the CPU to the first call.
    });
  };
  const thread = new Worker(`(${wait})()`, { eval: true, execArgv: [] });
  await once(thread, "message");
  Object.defineProperty(globalThis, Symbol.for("functionapp.spareThread"), { value: thread });
}

/** Node and Express load and compile much on their first request. A server of its own keeps this one from any function. */
async function rehearseCall() {
  /** @type {typeof import("express")} */
  const express = createRequire(SERVER)("express");
  const app = express().use(express.json());
  const server = app.use((_, response) => void response.status(200).send("ready")).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const headers = { "Content-Type": "application/json" };
  const request = http.request({ host: "127.0.0.1", port, method: "POST", headers, agent: false }).end("{}");
  const [response] = await once(request, "response");
  await once(response.resume(), "end");
  server.close();
}

/** The same goes for the module loader and its first import. */
async function rehearseImport() {
  const file = path.join(__dirname, "_functionapp_rehearsal.cjs");
  fs.writeFileSync(file, "exports.ready = true;");
  await import(file);
  fs.rmSync(file);
}

GUARD_NEEDS.forEach((name) => require("node:" + name));
Promise.allSettled([startSpareThread(), rehearseCall(), rehearseImport()]).then(() => {
  process.argv[1] = SERVER;
  runMain();
});
