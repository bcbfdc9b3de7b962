apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  name: greeter
spec:
  env:
    - {name: STAGE, value: prod}
  scaling: {minReplicas: 2, maxReplicas: 4}
  canary:
    steps:
      - {weight: 10, pause: 5m}
      - {weight: 50} # waits for the promote action
