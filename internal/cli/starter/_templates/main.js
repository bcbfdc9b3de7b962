/** @param {{request: import("express").Request}} context */
module.exports = async ({ request }) => ({
  status: 200,
  headers: { "Content-Type": "text/plain" },
  body: `Hello, ${request.query.name ?? "world"}!\n`,
});
