# Several files, settings from the environment, two pods, and POST only.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  name: prices
spec:
  language: nodejs
  version: 1.0.0
  code:
    files:
      main.mjs: |
        import { withTax } from "./lib/tax.mjs";

        export async function handler({ request }) {
          return { status: 200, body: { gross: withTax(request.body.net) } };
        }
      lib/tax.mjs: |
        export const withTax = (net) => net * (1 + Number(process.env.TAX_RATE));
  env:
    - {name: TAX_RATE, value: "0.25"}
  timeout: 5s
  scaling: {minReplicas: 2}
  route: {methods: [POST]}
