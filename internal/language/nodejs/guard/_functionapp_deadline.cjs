// Stops code that overruns its deadline, and leaves other calls alone.
//
// 1. Code that waits has the timers that it set cleared, and its signal aborted.
// 2. Code that blocks the event loop is unwound, at the watchdog thread's bidding.
// 3. If it cannot be interrupted, the watchdog ends the process, and the kubelet restarts it.
"use strict";

const { AsyncLocalStorage, createHook } = require("node:async_hooks");
const { Worker } = require("node:worker_threads");
const { settings, log, placesIn } = require("./_functionapp_settings.cjs");

const BEAT_MILLIS = 200;
const MANY_TIMERS = 256;

/** @typedef {{timer: any, origin: {stack?: string}}} Timer */

/** @type {AsyncLocalStorage<Deadline>} */
const current = new AsyncLocalStorage();

// The watchdog's view of this thread: a count of beats, and the longest that any code may block them.
const shared = new Int32Array(new SharedArrayBuffer(8));
const [BEATS, PATIENCE] = [0, 1];
// Counts deadlines set and met, which a long queue of calls does without a beat.
let progress = 0;

class Deadline {
  /** @type {Timer[]} */
  #timers = [];
  #pruneAt = MANY_TIMERS;
  #state = /** @type {"open" | "met" | "missed"} */ ("open");
  #alarm;
  #due;
  /** @type {AbortController | undefined} */
  #abort;
  /** Where the code was when it was unwound. */
  stack = "";

  /**
   * @param {number} millis
   * @param {(stack: string) => void} onMiss
   */
  constructor(millis, onMiss) {
    progress++;
    this.#due = performance.now() + millis;
    this.#alarm = setTimeout(() => {
      this.#state = "missed";
      onMiss(this.stack);
      this.#timers.splice(0).forEach(clearIfUsers);
      this.#abort?.abort(new DOMException("the call ran past its timeout", "TimeoutError"));
    }, millis);
    Atomics.store(shared, PATIENCE, millis);
  }

  /**
   * Runs work, and makes all that it starts belong to this deadline.
   * @template T
   * @param {() => T} work
   */
  run(work) {
    return current.run(this, work);
  }

  meet() {
    if (this.#state !== "open") return;
    progress++;
    this.#state = "met";
    this.#timers = [];
    clearTimeout(this.#alarm);
    Atomics.store(shared, PATIENCE, settings.timeoutMillis);
  }

  get met() {
    return this.#state === "met";
  }

  get overdue() {
    return !this.met && performance.now() >= this.#due;
  }

  get signal() {
    if (this.#state === "missed") return AbortSignal.abort();
    return (this.#abort ??= new AbortController()).signal;
  }

  /**
   * @param {any} timer
   * @param {boolean} immediate
   */
  track(timer, immediate) {
    if (this.met || (immediate && this.#state === "open")) return;
    const entry = { timer, origin: {} };
    Error.captureStackTrace(entry.origin, onNewResource);
    if (this.#state === "missed") {
      queueMicrotask(() => clearIfUsers(entry));
    } else if (this.#timers.push(entry) > this.#pruneAt) {
      this.#timers = this.#timers.filter((each) => !each.timer._destroyed);
      this.#pruneAt = 2 * this.#timers.length + MANY_TIMERS;
    }
  }
}

/**
 * @param {number} _id
 * @param {string} type
 * @param {number} _trigger
 * @param {object} resource
 */
function onNewResource(_id, type, _trigger, resource) {
  if (type === "Timeout" || type === "Immediate") current.getStore()?.track(resource, type === "Immediate");
}

/**
 * A library's timers stay: they may serve a connection pool that later calls need.
 * @param {Timer} entry
 */
function clearIfUsers({ timer, origin }) {
  const setter = placesIn(String(origin.stack)).find(({ location }) => !/^node:.*(timers|async_hooks)/.test(location));
  if (!setter?.file || setter.file.includes("node_modules/")) return;
  if ("_onImmediate" in timer) clearImmediate(timer);
  else clearTimeout(timer);
}

/** When each owner's code was first seen blocking, since the server last made progress. */
let blocking = { beat: -1, progress, /** @type {Map<Deadline | undefined, number>} */ since: new Map() };

/** Runs on top of whatever blocks this thread, so it can tell whose code that is. */
function unwindIfOverdue() {
  const owner = current.getStore();
  const [beat, now] = [Atomics.load(shared, BEATS), performance.now()];
  if (blocking.beat !== beat || blocking.progress !== progress) blocking = { beat, progress, since: new Map() };
  const since = blocking.since.get(owner);
  // Code must be seen twice: a late call's last few steps are not worth unwinding.
  if (since === undefined) {
    blocking.since.set(owner, now);
    return;
  }
  // Work that outlives its call, or that an event runs for no call, gets as long as a call does.
  const stray = !owner || owner.met;
  if (stray ? now - since < settings.timeoutMillis : !owner.overdue) return;
  const stack = String(new Error("stopped code that blocked the event loop").stack);
  if (!owner && !placesIn(stack).some(({ file }) => file)) return; // The server itself, short of CPU.
  if (stray) log(stack);
  else owner.stack = stack;
  blocking.since.clear();
  forgetAsyncStack();
  (ownSession ??= connectSession()).post("Runtime.terminateExecution");
}

/** @type {import("node:inspector").Session | undefined} */
let ownSession;

function connectSession() {
  const session = new (require("node:inspector").Session)();
  session.connect();
  return session;
}

/** Node aborts if its record of nested callbacks outlives them. Only its handling of a crash resets that record. */
function forgetAsyncStack() {
  if (process.hasUncaughtExceptionCaptureCallback()) return;
  process.setUncaughtExceptionCaptureCallback(() => {});
  /** @type {any} */ (process)._fatalException(new Error("the guard stopped code that ran past its deadline"));
  process.setUncaughtExceptionCaptureCallback(null);
}

function startWatchdog() {
  Atomics.store(shared, PATIENCE, settings.loadTimeoutMillis);
  createHook({ init: onNewResource }).enable();
  Object.defineProperty(globalThis, Symbol.for("functionapp.unwind"), { value: unwindIfOverdue });
  setInterval(() => Atomics.add(shared, BEATS, 1), BEAT_MILLIS).unref();
  const file = require.resolve("./_functionapp_watchdog.cjs");
  /** @type {Worker | undefined} A pool's pod has started one while it waited. */
  const spare = Reflect.get(globalThis, Symbol.for("functionapp.spareThread"));
  spare?.postMessage({ file, workerData: shared });
  const thread = spare ?? new Worker(file, { workerData: shared, execArgv: [] });
  thread.on("error", (error) => log("the watchdog failed", error)).unref();
}

module.exports = { Deadline, startWatchdog };
