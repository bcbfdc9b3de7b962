# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  annotations:
    functionapp.dev/checkpoint: '{"app":"e2e-record-crm2t/loadtimeout","uid":"648aeed7-ee56-474c-80df-d0254cb2b5e1","rejection":{"reason":"LoadTimeout","file":"main.py","line":2,"message":"loading
      took longer than 60s; move slow work from the top level into the function","revision":"loadtimeout-202239bd"},"history":{"loadtimeout-202239bd":{"number":1,"failure":{"reason":"LoadTimeout","file":"main.py","line":2,"message":"loading
      took longer than 60s; move slow work from the top level into the function"}}}}'
  creationTimestamp: "2026-12-31T08:26:18Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: loadtimeout
  namespace: e2e-record-crm2t
  resourceVersion: "60000"
  uid: 648aeed7-ee56-474c-80df-d0254cb2b5e1
spec:
  code:
    inline: |
      import time
      time.sleep(600)
      def main(): pass
  language: python
status:
  conditions:
  - lastTransitionTime: "2026-12-31T08:26:18Z"
    message: 'main.py:2: loading took longer than 60s; move slow work from the top
      level into the function. Revision loadtimeout-202239bd is not tried again until
      the spec changes, or you run kubectl fnapp retry loadtimeout'
    observedGeneration: 1
    reason: LoadTimeout
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T08:26:18Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T08:27:22Z"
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
  - guard: cb45be9ebd5925bb
    image: localhost/python-env:local
    name: loadtimeout-202239bd-45413d
    replicas: 1
    revision: loadtimeout-202239bd
    since: "2026-12-31T08:27:22.838944Z"
    state: Removing
  instancesStarted: 1
  observedGeneration: 1
  originalUID: 648aeed7-ee56-474c-80df-d0254cb2b5e1
  path: /e2e-record-crm2t/loadtimeout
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
    since: "2026-12-31T08:27:22.842445Z"
    startedAt: "2026-12-31T08:26:18.142543Z"
    traceID: 15152e4c97b12f609ca695fbdbc13dc6
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-crm2t/loadtimeout
  sourceDigest: sha256:8fc7b6c0a22b751f5ca4ce621863ec1b1bc02194251a114e7d690e44d0cf9151
  url: http://127.0.0.1:34925/e2e-record-crm2t/loadtimeout
