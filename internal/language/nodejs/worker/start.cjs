// Starts an app as "npm start" would, so that what it does before it listens is done before its first call.
"use strict";

const fs = require("node:fs");
const Module = require("node:module");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { order } = require("./guard.cjs");

const EXPORTS_FUNCTION =
  /exports\.(handler|main) *=|export (const|(async )?function) (handler|main)\b|(exports *=|export default) *(\(|(async|function|[{\s]*(handler|main))\b)/;

/** @param {string} file */
const sourceOf = (file) => fs.readFileSync(path.join(order.codeDir, file), "utf8");

/** @param {string} file */
const callsListen = (file) => sourceOf(file).includes(".listen(");

/** @param {string} file */
const importFile = (file) => import(pathToFileURL(path.join(order.codeDir, file)).href);

/**
 * Imports a script that may ask whether it is the program.
 * @param {string} file
 */
function runFile(file) {
  process.argv[1] = path.join(order.codeDir, file);
  if (/\brequire\.main\b/.test(sourceOf(file))) Object(Module)._load(process.argv[1], null, true);
  return importFile(file);
}

/**
 * A function's file is not run as the program, since a server in it is for trying the function by hand.
 * @param {string} file
 */
const openFile = (file) => (callsListen(file) && !EXPORTS_FUNCTION.test(sourceOf(file)) ? runFile : importFile)(file);

module.exports = { callsListen, importFile, runFile, openFile };
