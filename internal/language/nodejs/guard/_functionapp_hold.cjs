// Keeps a long reply from overtaking the router's thread that sent the request.
"use strict";

const fs = require("node:fs");
const os = require("node:os");
const { setTimeout: sleep } = require("node:timers/promises");
const { settings } = require("./_functionapp_settings.cjs");

const HOLD_MILLIS = settings.replyHoldMillis;
const LONGEST_HOLD_MILLIS = 10 * HOLD_MILLIS;
// The router reads this much in one go. What it has read, it cannot lose.
const ROUTER_BUFFER = 4096;
const CPUS = os.cpus().length;

/**
 * Delays the first write on the socket, which every way of answering goes through.
 * @param {import("node:http").ServerResponse} response
 * @param {() => number} arrival when the request's last bytes came
 */
function holdIfLong(response, arrival) {
  const socket = /** @type {any} */ (response.req.socket);
  for (const method of ["_write", "_writev"]) {
    socket[method] = (/** @type {any[]} */ ...inputs) => {
      socket._write = Object.getPrototypeOf(socket)._write;
      socket._writev = Object.getPrototypeOf(socket)._writev;
      /** @type {(string | Uint8Array)[]} */
      const chunks = method === "_write" ? [inputs[0]] : inputs[0].map((/** @type {any} */ each) => each.chunk);
      const size = chunks.reduce((sum, chunk) => sum + Buffer.byteLength(chunk), 0);
      const queued = socket.writableLength;
      // Only after this tick does the response know that it has ended.
      process.nextTick(async () => {
        const whole = response.writableEnded && socket.writableLength === queued;
        if (!whole || size > ROUTER_BUFFER) await hold(arrival());
        if (!socket.destroyed) socket[method](...inputs);
      });
    };
  }
}

/** @param {number} arrived */
async function hold(arrived) {
  const left = arrived + HOLD_MILLIS - performance.now();
  if (left > 0) await sleep(Math.ceil(left));
  while (performance.now() - arrived < LONGEST_HOLD_MILLIS && threadsWaitForCPU()) await sleep(HOLD_MILLIS);
}

/** If so, the router's may be one of them. */
function threadsWaitForCPU() {
  try {
    return parseInt(fs.readFileSync("/proc/loadavg", "latin1").split(" ")[3]) > CPUS;
  } catch {
    return false;
  }
}

module.exports = { holdIfLong };
