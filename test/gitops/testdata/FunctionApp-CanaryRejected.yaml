# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  annotations:
    functionapp.dev/checkpoint: '{"app":"e2e-record-6rznj/hello","uid":"8b384233-98f7-4293-b27a-ed5674345693","stable":{"revision":"hello-acbaa43f","instance":"hello-acbaa43f-267885","makeup":"16242aebce74f32f"},"rejection":{"reason":"CanaryRejected","message":"The
      new revision answered 5xx to 10 of 23 calls (43.5%); in the same period stable
      answered 5xx to 0 of 18 calls (0%).","revision":"hello-c5714114"},"history":{"hello-acbaa43f":{"number":1},"hello-c5714114":{"number":2,"failure":{"reason":"CanaryRejected","message":"The
      new revision answered 5xx to 10 of 23 calls (43.5%); in the same period stable
      answered 5xx to 0 of 18 calls (0%)."}}}}'
  creationTimestamp: "2026-12-31T13:41:28Z"
  finalizers:
  - functionapp.dev/drain
  generation: 2
  name: hello
  namespace: e2e-record-6rznj
  resourceVersion: "4898"
  uid: 8b384233-98f7-4293-b27a-ed5674345693
spec:
  canary:
    weight: 50
  code:
    inline: |-
      let calls = 0;
      module.exports = async (context) => ({ status: calls++ % 2 ? 500 : 200, body: "flaky" });
  language: nodejs
status:
  analysis:
    message: The new revision answered 5xx to 10 of 23 calls (43.5%); in the same
      period stable answered 5xx to 0 of 18 calls (0%).
    verdict: Worse
  conditions:
  - lastTransitionTime: "2026-12-31T13:41:40Z"
    message: The new revision answered 5xx to 10 of 23 calls (43.5%); in the same
      period stable answered 5xx to 0 of 18 calls (0%). Revision hello-c5714114 is
      not tried again until the spec changes, or you run kubectl fnapp retry hello
    observedGeneration: 2
    reason: CanaryRejected
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T13:41:32Z"
    message: Revision hello-acbaa43f is serving calls
    observedGeneration: 2
    reason: Serving
    status: "True"
    type: Serving
  - lastTransitionTime: "2026-12-31T13:41:32Z"
    message: The pods run the current runtime image and Secret values
    observedGeneration: 2
    reason: UpToDate
    status: "True"
    type: UpToDate
  - lastTransitionTime: "2026-12-31T13:41:40Z"
    message: The new revision answered 5xx to 10 of 23 calls (43.5%); in the same
      period stable answered 5xx to 0 of 18 calls (0%). Revision hello-c5714114 is
      not tried again until the spec changes, or you run kubectl fnapp retry hello
    observedGeneration: 2
    reason: CanaryRejected
    status: "True"
    type: Stalled
  confirmedRouting: aa305b5d65fdc515
  failure:
    message: The new revision answered 5xx to 10 of 23 calls (43.5%); in the same
      period stable answered 5xx to 0 of 18 calls (0%).
    reason: CanaryRejected
  instances:
  - guard: 47048d7d9f2bd2ce
    image: localhost/node-env:local
    name: hello-acbaa43f-267885
    replicas: 1
    revision: hello-acbaa43f
    served: true
    since: "2026-12-31T13:41:32.778567Z"
    state: Serving
  - guard: 1a9e6a272968e75a
    image: localhost/node-env:local
    name: hello-c5714114-2aee39
    replicas: 1
    revision: hello-c5714114
    served: true
    since: "2026-12-31T13:41:40.573564Z"
    state: Draining
  instancesStarted: 2
  observedGeneration: 2
  originalUID: 8b384233-98f7-4293-b27a-ed5674345693
  path: /e2e-record-6rznj/hello
  phase: Failed
  rejection:
    message: The new revision answered 5xx to 10 of 23 calls (43.5%); in the same
      period stable answered 5xx to 0 of 18 calls (0%).
    reason: CanaryRejected
    revision: hello-c5714114
  rollout:
    outcome: Rejected
    revision: hello-c5714114
    since: "2026-12-31T13:41:40.435117Z"
    startedAt: "2026-12-31T13:41:33.372516Z"
    traceID: 26a6519e818faf854cdf52c85c7500ee
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-6rznj/hello
  sourceDigest: sha256:95b190c84fabcfb12c3121ef85173a9cfcb126cf207bb5d865596e9ab13ef297
  stable:
    functionName: hello-acbaa43f-267885
    revision: hello-acbaa43f
    weight: 100
  url: http://127.0.0.1:41507/e2e-record-6rznj/hello
