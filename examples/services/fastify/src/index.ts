import Fastify from "fastify";
import { greet, type Visitor } from "./greet.js";

const app = Fastify();
app.get("/", async () => "Hello from Fastify");
app.get("/healthz", async () => "ok");
app.post<{ Body: Visitor }>("/greet", async (request) => greet(request.body));
app.get("/status", (_, reply) => reply.redirect("/healthz"));

await app.listen({ port: 3000 });
