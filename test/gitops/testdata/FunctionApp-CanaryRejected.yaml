# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  annotations:
    functionapp.dev/checkpoint: '{"app":"e2e-record-vgkqz/hello","uid":"748f8ec7-457a-4f8a-9ac7-8d5d24ed1ee8","stable":{"revision":"hello-acbaa43f","instance":"hello-acbaa43f-e8090d","makeup":"a572ca5b9be77562"},"rejection":{"reason":"CanaryRejected","message":"The
      new revision answered 5xx to 12 of 24 calls (50%); in the same period stable
      answered 5xx to 0 of 22 calls (0%).","revision":"hello-c5714114"},"history":{"hello-acbaa43f":{"number":1},"hello-c5714114":{"number":2,"failure":{"reason":"CanaryRejected","message":"The
      new revision answered 5xx to 12 of 24 calls (50%); in the same period stable
      answered 5xx to 0 of 22 calls (0%)."}}}}'
  creationTimestamp: "2026-12-31T08:26:15Z"
  finalizers:
  - functionapp.dev/drain
  generation: 2
  name: hello
  namespace: e2e-record-vgkqz
  resourceVersion: "59396"
  uid: 748f8ec7-457a-4f8a-9ac7-8d5d24ed1ee8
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
    message: The new revision answered 5xx to 12 of 24 calls (50%); in the same period
      stable answered 5xx to 0 of 22 calls (0%).
    verdict: Worse
  conditions:
  - lastTransitionTime: "2026-12-31T08:26:26Z"
    message: The new revision answered 5xx to 12 of 24 calls (50%); in the same period
      stable answered 5xx to 0 of 22 calls (0%). Revision hello-c5714114 is not tried
      again until the spec changes, or you run kubectl fnapp retry hello
    observedGeneration: 2
    reason: CanaryRejected
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T08:26:21Z"
    message: Revision hello-acbaa43f answers
    observedGeneration: 2
    reason: Serving
    status: "True"
    type: Serving
  - lastTransitionTime: "2026-12-31T08:26:21Z"
    message: The live revisions run today's guard, image and values
    observedGeneration: 2
    reason: UpToDate
    status: "True"
    type: UpToDate
  - lastTransitionTime: "2026-12-31T08:26:27Z"
    message: The new revision answered 5xx to 12 of 24 calls (50%); in the same period
      stable answered 5xx to 0 of 22 calls (0%). Revision hello-c5714114 is not tried
      again until the spec changes, or you run kubectl fnapp retry hello
    observedGeneration: 2
    reason: CanaryRejected
    status: "True"
    type: Stalled
  confirmedRouting: 93e9b04dc4102361
  failure:
    message: The new revision answered 5xx to 12 of 24 calls (50%); in the same period
      stable answered 5xx to 0 of 22 calls (0%).
    reason: CanaryRejected
  instances:
  - guard: f54b66dd844398f7
    image: localhost/node-env:local
    name: hello-acbaa43f-e8090d
    replicas: 1
    revision: hello-acbaa43f
    served: true
    since: "2026-12-31T08:26:21.014763Z"
    state: Serving
  - guard: c10db42ef682d73b
    image: localhost/node-env:local
    name: hello-c5714114-ed72b6
    replicas: 1
    revision: hello-c5714114
    served: true
    since: "2026-12-31T08:26:27.091801Z"
    state: Draining
  instancesStarted: 2
  observedGeneration: 2
  originalUID: 748f8ec7-457a-4f8a-9ac7-8d5d24ed1ee8
  path: /e2e-record-vgkqz/hello
  phase: Failed
  rejection:
    message: The new revision answered 5xx to 12 of 24 calls (50%); in the same period
      stable answered 5xx to 0 of 22 calls (0%).
    reason: CanaryRejected
    revision: hello-c5714114
  rollout:
    outcome: Rejected
    revision: hello-c5714114
    since: "2026-12-31T08:26:26.995003Z"
    startedAt: "2026-12-31T08:26:22.019529Z"
    traceID: 166b51f4bed047bf7116e572c007d55b
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-vgkqz/hello
  sourceDigest: sha256:95b190c84fabcfb12c3121ef85173a9cfcb126cf207bb5d865596e9ab13ef297
  stable:
    functionName: hello-acbaa43f-e8090d
    revision: hello-acbaa43f
    weight: 100
  url: http://127.0.0.1:34925/e2e-record-vgkqz/hello
