import express from "express";
import { WebSocketServer } from "ws";

const app = express().use(express.json());
app.get("/", (_, response) => response.send("Hello from Express"));
app.get("/healthz", (_, response) => response.send("ok"));
app.post("/greet", (request, response) => response.json({ greeting: `Hello, ${request.body.name}` }));
app.get("/status", (_, response) => response.redirect("/healthz"));

const server = app.listen(process.env.PORT ?? 3000);
new WebSocketServer({ server, path: "/echo" }).on("connection", (socket) => {
  socket.on("message", (message) => socket.send(String(message)));
});
