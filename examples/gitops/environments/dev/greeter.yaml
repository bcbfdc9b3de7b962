apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  name: greeter
spec:
  env:
    - {name: STAGE, value: dev}
