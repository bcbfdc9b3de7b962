// Does what the query's "do" names. Files in the pod's volume tell the test how far it got.
const { createHash, pbkdf2Sync } = require("node:crypto");
const fs = require("node:fs");
const { Readable } = require("node:stream");
const { buffer } = require("node:stream/consumers");
const { setTimeout: sleep, setImmediate: pause } = require("node:timers/promises");

const inVolume = (name) => `${process.env.VOLUME}/${name}`;
const note = (name, text = "") => fs.writeFileSync(inVolume(name), text);
const ok = (body) => ({ status: 200, body });
let calls = 0;
const events = new EventTarget();
setInterval(() => events.dispatchEvent(new Event("tick")), 100);
process.on("SIGTERM", () => {
  note("cleaned-up");
  process.exit(0);
});

function spin() {
  for (;;);
}

async function poll(rest) {
  for (;;) {
    note("progress", String(performance.now()));
    await rest();
  }
}

const actions = {
  count: () => ok(String(++calls)),
  method: ({ request }) => ok(request.method),
  async digest({ request }) {
    const body = request.body ?? (await buffer(request));
    const bytes = request.is("json") ? JSON.stringify(body) : body;
    return ok(createHash("sha256").update(bytes).digest("hex"));
  },
  form: ({ request }) => ok(String(request.body.field.length)),
  long: () => ok("x".repeat(8000)),
  header: () => ({ status: 200, body: "ok", headers: { "X-Long": "x".repeat(5000) } }),
  custom: () => ({ status: 201, body: "made", headers: { "X-Custom": "yes", "X-FunctionApp-Revision": "forged" } }),
  missing: ({ response }) => response.sendStatus(404),
  data: () => ({ answer: 42 }),
  stream: () => ok(Readable.from(["a", "b", "c"])),
  async stream_and_wait({ response }) {
    response.write("first");
    response.end((await actions.wait()).body);
  },
  async fail_in_stream({ response }) {
    await new Promise((resolve) => response.write("first", resolve));
    actions.fail();
  },
  drip({ response }) {
    const timer = setInterval(() => response.write("drop"), 10);
    response.on("close", () => clearInterval(timer)).flushHeaders();
  },
  empty: () => ({ status: 204 }),
  raw: ({ request }) => ok(request.rawBody),
  origin: ({ request: r }) =>
    ok(`${r.protocol}://${r.host}${r.get("X-Forwarded-Prefix") ?? ""} ${r.path} from ${r.ip}`),
  upgrade({ request: { socket } }) {
    socket.write("HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n");
    socket.pipe(socket);
  },
  fail() {
    throw new Error(`refused ${process.env.TOKEN}`);
  },
  fail_at_length() {
    throw new Error(`😀\x01${process.env.TOKEN}\nfunctionapp: forged`.repeat(30_000));
  },
  request_header: ({ request }) => ok(request.get(request.query.name) ?? "none"),
  nothing() {},
  async wait() {
    fs.appendFileSync(inVolume("waiting"), "x");
    while (!fs.existsSync(inVolume("go"))) await sleep(10);
    return ok("done");
  },
  work() {
    for (const began = performance.now(); performance.now() - began < 250;);
    return ok("done");
  },
  spin,
  async sleep() {
    await sleep(1500);
    note("progress", "woke");
  },
  poll: () => poll(() => new Promise((resolve) => setTimeout(resolve, 10))),
  yield: () => poll(pause),
  microtasks: () => poll(() => {}),
  backtrack: () => /(a+)+$/.test(`${"a".repeat(64)}b`),
  never: () => new Promise(() => {}),
  spin_after_await: () => sleep(10).then(spin),
  spin_in_timer: () => new Promise(() => setTimeout(spin, 10)),
  spin_on_event: () => new Promise(() => events.addEventListener("tick", spin, { once: true })),
  spin_after_reply() {
    setTimeout(() => spin(note("spinning")), 10);
    return ok("done");
  },
  abortable: ({ signal }) => new Promise(() => signal.addEventListener("abort", () => note("aborted"))),
  endless_stream({ response }) {
    response.write("first");
    return sleep(10).then(spin);
  },
  exit: () => process.exit(3),
  hang: () => pbkdf2Sync("", "", 2 ** 31 - 1, 32, "sha256"),
};

module.exports = (context) => actions[context.request.query.do ?? "count"](context);
