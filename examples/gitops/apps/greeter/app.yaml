apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  name: greeter
spec:
  language: python
  code:
    configMapRef: {name: greeter-source}
  env:
    - {name: GREETING, value: Hello}
    - {name: STAGE, value: unknown}
  checks:
    - {query: {name: Ada}, expect: {bodyContains: Ada}}
