# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-31T13:41:34Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: entrypointnotfound
  namespace: e2e-record-kzfml
  resourceVersion: "4489"
  uid: 06e8a7a5-db4e-4086-920a-82ffe1d993a4
spec:
  code:
    configMapRef:
      name: entrypoint
  language: python
status:
  conditions:
  - lastTransitionTime: "2026-12-31T13:41:34Z"
    message: 'main.py: there is no function named main or handler; add def main()'
    observedGeneration: 1
    reason: EntrypointNotFound
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T13:41:34Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T13:41:34Z"
    message: 'main.py: there is no function named main or handler; add def main()'
    observedGeneration: 1
    reason: EntrypointNotFound
    status: "True"
    type: Stalled
  confirmedRouting: 161a1bfffa621be8
  failure:
    file: main.py
    message: there is no function named main or handler; add def main()
    reason: EntrypointNotFound
  observedGeneration: 1
  originalUID: 06e8a7a5-db4e-4086-920a-82ffe1d993a4
  path: /e2e-record-kzfml/entrypointnotfound
  phase: Failed
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-kzfml/entrypointnotfound
  sourceDigest: sha256:f8ed55e93db3b4fa82ee99fd70c622a0413559d56d81b434a9162f04eaaf0335
  url: http://127.0.0.1:41507/e2e-record-kzfml/entrypointnotfound
