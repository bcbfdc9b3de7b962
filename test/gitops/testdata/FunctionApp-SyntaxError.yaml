# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-31T13:41:34Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: syntaxerror
  namespace: e2e-record-kzfml
  resourceVersion: "4488"
  uid: 9b3bb796-2f66-4780-b6c1-23295ea2a8f2
spec:
  code:
    configMapRef:
      name: syntax
  language: python
status:
  conditions:
  - lastTransitionTime: "2026-12-31T13:41:34Z"
    message: 'main.py:1: ''('' was never closed: def main(:'
    observedGeneration: 1
    reason: SyntaxError
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T13:41:34Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T13:41:34Z"
    message: 'main.py:1: ''('' was never closed: def main(:'
    observedGeneration: 1
    reason: SyntaxError
    status: "True"
    type: Stalled
  confirmedRouting: 161a1bfffa621be8
  failure:
    file: main.py
    line: 1
    message: '''('' was never closed: def main(:'
    reason: SyntaxError
  observedGeneration: 1
  originalUID: 9b3bb796-2f66-4780-b6c1-23295ea2a8f2
  path: /e2e-record-kzfml/syntaxerror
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
    path: /e2e-record-kzfml/syntaxerror
  sourceDigest: sha256:7c2b729564a78be4409c78fb518df61b71cc389f9c5f9768c3d12e7bf3a222e4
  url: http://127.0.0.1:41507/e2e-record-kzfml/syntaxerror
