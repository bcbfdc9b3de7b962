// The FunctionApp guard for Node.js: what Fission loads in place of the user's code.
// Keep it short: Node scans an imported file for exports, and a long scan costs a cold start 100 ms.
exports.handler = require("./_functionapp_server.cjs").handler;
