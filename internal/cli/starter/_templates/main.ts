interface Context {
  request: { query: Record<string, string | undefined> };
}

export default async ({ request }: Context): Promise<object> => ({
  status: 200,
  headers: { "Content-Type": "text/plain" },
  body: `Hello, ${request.query.name ?? "world"}!\n`,
});
