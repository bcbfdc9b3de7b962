const { greeting } = require("./lib/words.js");

module.exports = async ({ request }) => {
  switch (request.query.do) {
    case "create":
      return { status: 201, body: "made", headers: { "X-Echo": request.get("X-Custom") } };
    case "echo":
      return { status: 200, body: request.body };
    case "long":
      return { status: 200, body: "x".repeat(8000) };
    case "fail":
      throw new Error("out of cheese");
    case "overrun":
      for (;;);
  }
  return { status: 200, body: greeting(request.query.name ?? "world") };
};
