// A thread that stays awake when the user's code blocks the event loop.
"use strict";

const fs = require("node:fs");
const http = require("node:http");
const inspector = require("node:inspector");
const { workerData } = require("node:worker_threads");
const { noteTermination, LOADING } = require("./_functionapp_settings.cjs");

// Time is counted in ticks, which stretch when the CPU is short.
const TICK_MILLIS = 100;
const TICKS_BLOCKED = 3;
const TICKS_TO_STOP = 20;

/** @type {Int32Array} */
const shared = workerData;
const [BEATS, PATIENCE] = [0, 1];

let lastBeat = -1;
let ticksWithoutBeat = 0;
let ticksWithoutAnswer = 0;
/** @type {inspector.Session | undefined} */
let question;

function tick() {
  const beat = Atomics.load(shared, BEATS);
  ticksWithoutBeat = beat === lastBeat ? ticksWithoutBeat + 1 : 0;
  lastBeat = beat;
  if (!question) {
    if (ticksWithoutBeat >= TICKS_BLOCKED) interrupt();
  } else if (++ticksWithoutAnswer > Atomics.load(shared, PATIENCE) / TICK_MILLIS + TICKS_TO_STOP) {
    giveUp();
  }
}

/** The inspector breaks into running JavaScript, but not into native code such as execSync. */
function interrupt() {
  const session = (question = new inspector.Session());
  ticksWithoutAnswer = 0;
  session.connectToMainThread();
  session.post("Runtime.evaluate", { expression: 'globalThis[Symbol.for("functionapp.unwind")]()' }, () => {
    question = undefined;
    session.disconnect();
  });
}

function giveUp() {
  fs.writeSync(2, "functionapp: the code ran past its deadline and cannot be interrupted; restarting\n");
  if (fs.existsSync(LOADING)) fs.writeFileSync(LOADING, "hang");
  else noteTermination("hang");
  process.kill(process.pid, "SIGKILL");
}

setInterval(tick, TICK_MILLIS);

const [, host, port] = process.env.FUNCTIONAPP_HEALTH_ADDRESS?.match(/(.*):(\d+)/) ?? [];
if (port) http.createServer((_, response) => response.end()).listen(Number(port), host || undefined);
