// Stops code that overruns its deadline, and leaves other calls alone. Code that waits has the timers that it set
// cleared, and its signal aborted. Code that blocks the event loop is unwound, at the bidding of a second thread.
"use strict";

const { AsyncLocalStorage, createHook } = require("node:async_hooks");
const inspector = require("node:inspector");
const { Worker, isMainThread, workerData } = require("node:worker_threads");
const { order, report, ownPlace, placesIn, usersPlace } = require("./guard.cjs");

/** @typedef {{timer: any, origin: {stack?: string}}} Timer */

/** @type {AsyncLocalStorage<Deadline>} */
const current = new AsyncLocalStorage();
/** Counts up while the event loop turns. */
const beats = /** @type {Int32Array} */ (isMainThread ? new Int32Array(new SharedArrayBuffer(4)) : workerData);

const heartbeat = isMainThread ? setInterval(() => Atomics.add(beats, 0, 1), 200) : undefined;

class Deadline {
  /** @type {Timer[]} */
  #timers = [];
  #pruneAt = 256;
  #missed = false;
  /** @type {AbortController | undefined} */
  #abort;
  met = false;
  /** An event stream may outlive its deadline. The guard then decides when it is over. */
  isEventStream = () => false;
  /** Where the code was when it was unwound. */
  stack = "";

  /**
   * @param {number} millis
   * @param {string} [call] the guard's header of the call, which reports hand back
   */
  constructor(millis, call) {
    this.call = call;
    Atomics.add(beats, 0, 1);
    this.due = performance.now() + millis;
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
    [this.met, this.#timers] = [!this.#missed, []];
  }

  /** Stops the work when it is due, unless it is done by then. */
  enforce() {
    if (this.met) return;
    if (!this.overdue) return void setTimeout(() => this.enforce(), this.due - performance.now());
    this.#missed = true;
    report("stopped", { ...ownPlace(this.stack), trace: this.stack, call: this.call });
    this.#timers.splice(0).forEach(clearIfUsers);
    this.#abort?.abort(new DOMException("the call ran past its timeout", "TimeoutError"));
  }

  get overdue() {
    return !this.met && performance.now() >= this.due;
  }

  get signal() {
    return this.#missed ? AbortSignal.abort() : (this.#abort ??= new AbortController()).signal;
  }

  /**
   * @param {any} timer
   * @param {boolean} immediate
   */
  track(timer, immediate) {
    if (this.met || (immediate && !this.#missed)) return;
    const entry = { timer, origin: {} };
    Error.captureStackTrace(entry.origin, onNewResource);
    if (this.#missed) {
      queueMicrotask(() => clearIfUsers(entry));
    } else if (this.#timers.push(entry) > this.#pruneAt) {
      this.#timers = this.#timers.filter((each) => !each.timer._destroyed);
      this.#pruneAt += this.#timers.length;
    }
  }
}

/** @type {(id: number, type: string, trigger: number, resource: object) => void} */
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

/** When each owner's code was first seen blocking, since the last beat. */
let blocking = { beat: -1, /** @type {Map<Deadline | undefined, number>} */ since: new Map() };
/** @type {inspector.Session | undefined} */
let session;

/** Runs on top of whatever blocks this thread, so it can tell whose code that is. */
function unwindIfOverdue() {
  const [owner, beat, now] = [current.getStore(), Atomics.load(beats, 0), performance.now()];
  if (blocking.beat !== beat) blocking = { beat, since: new Map() };
  const since = blocking.since.get(owner);
  // Code must be seen twice: a late call's last few steps are not worth unwinding.
  if (since === undefined) return void blocking.since.set(owner, now);
  // Work that outlives its call, or that an event runs for no call, gets as long as a call does.
  const stray = !owner || owner.met || owner.isEventStream();
  if (stray ? now - since < order.timeout : !owner.overdue) return;
  const trace = String(new Error("stopped code that blocked the event loop").stack);
  if (!owner && !usersPlace(trace)) return; // The worker itself, short of CPU.
  if (stray) report("stopped", { ...usersPlace(trace), trace });
  else owner.stack = trace;
  blocking.since.clear();
  // Node aborts if its record of nested callbacks outlives them. Only its handling of a crash resets that record.
  if (!process.hasUncaughtExceptionCaptureCallback()) {
    process.setUncaughtExceptionCaptureCallback(() => {});
    /** @type {any} */ (process)._fatalException(new Error("code ran past its deadline"));
    process.setUncaughtExceptionCaptureCallback(null);
  }
  if (!session) (session = new inspector.Session()).connect();
  session.post("Runtime.terminateExecution");
}

/** A replacement puts the thread off for a moment: it costs a fifth of a worker's start, for which calls are waiting. */
function startWatchdog() {
  createHook({ init: onNewResource }).enable();
  Object.defineProperty(globalThis, Symbol.for("functionapp.unwind"), { value: unwindIfOverdue });
  const startThread = () => new Worker(__filename, { workerData: beats, execArgv: [] }).unref();
  if (process.argv.splice(2).includes("replacement")) setTimeout(startThread, 1000);
  else startThread();
}

/** The inspector breaks into running JavaScript, but not into native code such as execSync. */
function watch() {
  let [lastBeat, ticksBlocked, asking] = [0, 0, false];
  setInterval(() => {
    const beat = Atomics.load(beats, 0);
    [lastBeat, ticksBlocked] = [beat, beat && beat === lastBeat ? ticksBlocked + 1 : 0];
    if (asking || ticksBlocked < 3) return;
    const question = new inspector.Session();
    asking = true;
    question.connectToMainThread();
    question.post("Runtime.evaluate", { expression: 'globalThis[Symbol.for("functionapp.unwind")]()' }, () => {
      asking = false;
      question.disconnect();
    });
  }, 100);
}

if (!isMainThread) watch();

/** Names the call that the running code belongs to. What outlives its call, such as a pool of connections, belongs to none. */
function currentCall() {
  const owner = current.getStore();
  return owner?.met ? undefined : owner?.call;
}

module.exports = { Deadline, currentCall, heartbeat, startWatchdog };
