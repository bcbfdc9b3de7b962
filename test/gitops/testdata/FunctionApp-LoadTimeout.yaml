# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  annotations:
    functionapp.dev/checkpoint: '{"app":"e2e-record-kzfml/loadtimeout","uid":"25fb8746-c67f-46a5-a04d-7e910cb5a231","rejection":{"reason":"LoadTimeout","file":"main.py","line":2,"message":"loading
      took longer than 60s; move slow work from the top level into the function","revision":"loadtimeout-202239bd"},"history":{"loadtimeout-202239bd":{"number":1,"failure":{"reason":"LoadTimeout","file":"main.py","line":2,"message":"loading
      took longer than 60s; move slow work from the top level into the function"}}}}'
  creationTimestamp: "2026-12-31T13:41:34Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: loadtimeout
  namespace: e2e-record-kzfml
  resourceVersion: "5460"
  uid: 25fb8746-c67f-46a5-a04d-7e910cb5a231
spec:
  code:
    inline: |
      import time
      time.sleep(600)
      def main(): pass
  language: python
status:
  conditions:
  - lastTransitionTime: "2026-12-31T13:41:34Z"
    message: 'main.py:2: loading took longer than 60s; move slow work from the top
      level into the function. Revision loadtimeout-202239bd is not tried again until
      the spec changes, or you run kubectl fnapp retry loadtimeout'
    observedGeneration: 1
    reason: LoadTimeout
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T13:41:34Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T13:42:39Z"
    message: 'main.py:2: loading took longer than 60s; move slow work from the top
      level into the function. Revision loadtimeout-202239bd is not tried again until
      the spec changes, or you run kubectl fnapp retry loadtimeout'
    observedGeneration: 1
    reason: LoadTimeout
    status: "True"
    type: Stalled
  confirmedRouting: 161a1bfffa621be8
  failure:
    file: main.py
    line: 2
    message: loading took longer than 60s; move slow work from the top level into
      the function
    reason: LoadTimeout
  instances:
  - guard: a89e5202d47137cb
    image: localhost/python-env:local
    name: loadtimeout-202239bd-ca0a85
    replicas: 1
    revision: loadtimeout-202239bd
    since: "2026-12-31T13:42:39.817814Z"
    state: Removing
  instancesStarted: 1
  observedGeneration: 1
  originalUID: 25fb8746-c67f-46a5-a04d-7e910cb5a231
  path: /e2e-record-kzfml/loadtimeout
  phase: Failed
  rejection:
    file: main.py
    line: 2
    message: loading took longer than 60s; move slow work from the top level into
      the function
    reason: LoadTimeout
    revision: loadtimeout-202239bd
  rollout:
    outcome: Rejected
    revision: loadtimeout-202239bd
    since: "2026-12-31T13:42:39.819180Z"
    startedAt: "2026-12-31T13:41:34.063836Z"
    traceID: e040f5e3c5937eea1f0ceafdfe8f2c82
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-kzfml/loadtimeout
  sourceDigest: sha256:8fc7b6c0a22b751f5ca4ce621863ec1b1bc02194251a114e7d690e44d0cf9151
  url: http://127.0.0.1:41507/e2e-record-kzfml/loadtimeout
