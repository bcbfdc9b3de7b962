apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  name: prices
spec:
  language: nodejs
  code:
    configMapRef:
      name: prices-source
      # A ConfigMap's keys hold no slash, so code in subfolders needs this.
      items:
        - {key: main.mjs, path: main.mjs}
        - {key: tax.mjs, path: lib/tax.mjs}
  envFrom:
    - configMapRef: {name: prices-settings}
  route: {methods: [GET]}
