import { withTax } from "./lib/tax.mjs";

/** @param {{request: {query: Record<string, string>}}} context */
export async function handler({ request }) {
  return { status: 200, body: { gross: withTax(Number(request.query.net ?? 0)) } };
}
