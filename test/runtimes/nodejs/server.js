// Stands in for Fission's Node.js runtime image, quirks included: it parses
// bodies before the function runs, never answers a result that has no status,
// forgets its code when it restarts, and dies at SIGTERM.
"use strict";

const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");
const { Readable } = require("node:stream");
const { parseArgs } = require("node:util");
const express = require("express");

/** @typedef {{status?: number, body?: unknown, headers?: Record<string, string>}} Result */

const EXTENSIONS = [".js", ".mjs", ".cjs"];

/** @type {Function | undefined} */
let loaded;

/**
 * Picks the script for an empty entrypoint.
 * @param {string} directory
 */
function defaultScript(directory) {
  const scripts = fs.readdirSync(directory).filter((name) => EXTENSIONS.includes(path.extname(name)));
  const manifest = path.join(directory, "package.json");
  const declared = fs.existsSync(manifest) ? JSON.parse(fs.readFileSync(manifest, "utf8")).main : undefined;
  const script = [declared, "index.js", "index.mjs", "index.cjs", "main.js"].find((name) => scripts.includes(name));
  return path.parse(script ?? scripts[0] ?? "index").name;
}

/**
 * Imports "file.export" from a zip package, or the export of a single file. A bare word is a file, never an export.
 * @param {{filepath: string, functionName?: string}} order
 */
async function load({ filepath, functionName = "" }) {
  const [file, name] = functionName.split(".");
  const stem = fs.statSync(filepath).isFile() ? filepath : path.join(filepath, file || defaultScript(filepath));
  const script = EXTENSIONS.map((extension) => stem + extension).find(fs.existsSync) ?? stem;
  // The second attempt hides the first one's error, as it does in the stock server.
  const exported = await import(script).catch(() => import(stem));
  return name ? (exported[name] ?? exported.default?.[name]) : exported.default;
}

/**
 * @param {express.Request} request
 * @param {express.Response} response
 */
async function specialize(request, response) {
  if (loaded) {
    response.status(400).send("Not a generic container");
    return;
  }
  const outcome = await load(request.body).catch((error) => {
    console.error(`user code load error: ${error}`);
    return error;
  });
  if (typeof outcome !== "function") {
    response.status(500).send(JSON.stringify(outcome));
    return;
  }
  loaded = outcome;
  response.status(202).send();
}

/**
 * @param {express.Request} request
 * @param {express.Response} response
 */
function call(request, response) {
  if (!loaded) {
    response.status(500).send("Generic container: no requests supported");
    return;
  }
  /** @param {Result} result */
  const answer = ({ status, body, headers }) => {
    if (!status) return;
    response.set(headers ?? {}).status(status);
    if (body instanceof Readable) body.pipe(response);
    else response.send(body);
  };
  /** @param {unknown} error */
  const fail = (error) => {
    console.error(`Function error: ${error}`);
    answer({ status: 500, body: "Internal server error" });
  };
  /** @type {(status?: number, body?: unknown, headers?: Record<string, string>) => void} */
  const callback = (status, body, headers) => answer({ status, body, headers });

  const context = { request, response };
  if (loaded.length < 2) {
    Promise.resolve(loaded.length === 0 ? loaded() : loaded(context))
      .then(answer)
      .catch(fail);
    return;
  }
  try {
    loaded(context, callback);
  } catch (error) {
    fail(error);
  }
}

const limit = process.env.BODY_PARSER_LIMIT || "1mb";
const app = express();
app.use(express.urlencoded({ limit, extended: false }));
app.use(express.json({ limit }));
app.use(express.raw({ limit }));
app.use(express.text({ limit, type: "text/*" }));
app.post("/v2/specialize", specialize);
app.use(call);

process.on("uncaughtException", (error) => console.error(`Caught exception: ${error}`));

// --host is the stand-in's own, so that tests can stay on loopback.
const { values } = parseArgs({ options: { port: { type: "string", default: "8888" }, host: { type: "string" } } });
http.createServer(app).listen({ port: Number(values.port), host: values.host });
