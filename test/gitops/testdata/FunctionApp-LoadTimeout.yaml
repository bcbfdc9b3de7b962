# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-25T09:13:19Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: loadtimeout
  namespace: e2e-record-lgkmp
  resourceVersion: "9717"
  uid: 03e8ee27-4823-4490-903f-4142e61d4605
spec:
  code:
    inline: |
      import time
      time.sleep(600)
      def main(): pass
  language: python
status:
  conditions:
  - lastTransitionTime: "2026-12-25T09:13:19Z"
    message: 'main.py:2: loading took longer than 60s; move slow work from the top
      level into the function. Revision loadtimeout-202239bd is not tried again until
      the spec changes, or you run kubectl fnapp retry loadtimeout'
    observedGeneration: 1
    reason: LoadTimeout
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-25T09:13:19Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-25T09:14:32Z"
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
  - guard: a1d79dc5598dec85
    image: localhost/python-env:local
    name: loadtimeout-202239bd-99a26a
    replicas: 1
    revision: loadtimeout-202239bd
    since: "2026-12-25T09:14:32.229764Z"
    state: Removing
  instancesStarted: 1
  observedGeneration: 1
  path: /e2e-record-lgkmp/loadtimeout
  phase: Failed
  rejection:
    file: main.py
    line: 2
    message: loading took longer than 60s; move slow work from the top level into
      the function
    reason: LoadTimeout
    revision: loadtimeout-202239bd
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-lgkmp/loadtimeout
  sourceDigest: sha256:8fc7b6c0a22b751f5ca4ce621863ec1b1bc02194251a114e7d690e44d0cf9151
  url: http://127.0.0.1:33655/e2e-record-lgkmp/loadtimeout
