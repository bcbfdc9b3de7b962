// Prints, for each file named on standard input, -1 if it has a syntax error, or 0. It runs none of them.
"use strict";

const fs = require("node:fs");
const vm = require("node:vm");

/** @param {() => unknown} compile */
function compiles(compile) {
  try {
    compile();
    return true;
  } catch {
    return false;
  }
}

for (const name of fs.readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const text = fs.readFileSync(name, "utf8").replace(/^\uFEFF/, "");
  const valid =
    (!name.endsWith(".mjs") && compiles(() => vm.compileFunction(text))) ||
    (!name.endsWith(".cjs") && compiles(() => new vm.SourceTextModule(text)));
  console.log(valid ? 0 : -1);
}
