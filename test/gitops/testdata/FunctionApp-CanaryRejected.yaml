# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-25T09:12:54Z"
  finalizers:
  - functionapp.dev/drain
  generation: 2
  name: hello
  namespace: e2e-record-qgtrx
  resourceVersion: "7998"
  uid: f4bdd1a6-2b87-4acf-ad34-4ffc0ba39197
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
    message: The new revision answered 5xx to 11 of 22 calls (50%); in the same period
      stable answered 5xx to 0 of 26 calls (0%).
    verdict: Worse
  conditions:
  - lastTransitionTime: "2026-12-25T09:13:11Z"
    message: The new revision answered 5xx to 11 of 22 calls (50%); in the same period
      stable answered 5xx to 0 of 26 calls (0%). Revision hello-c5714114 is not tried
      again until the spec changes, or you run kubectl fnapp retry hello
    observedGeneration: 2
    reason: CanaryRejected
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-25T09:13:03Z"
    message: Revision hello-acbaa43f answers
    observedGeneration: 2
    reason: Serving
    status: "True"
    type: Serving
  - lastTransitionTime: "2026-12-25T09:13:03Z"
    message: The live revisions run today's guard, image and values
    observedGeneration: 2
    reason: UpToDate
    status: "True"
    type: UpToDate
  - lastTransitionTime: "2026-12-25T09:13:11Z"
    message: The new revision answered 5xx to 11 of 22 calls (50%); in the same period
      stable answered 5xx to 0 of 26 calls (0%). Revision hello-c5714114 is not tried
      again until the spec changes, or you run kubectl fnapp retry hello
    observedGeneration: 2
    reason: CanaryRejected
    status: "True"
    type: Stalled
  confirmedRouting: c668b4eaa74db071
  failure:
    message: The new revision answered 5xx to 11 of 22 calls (50%); in the same period
      stable answered 5xx to 0 of 26 calls (0%).
    reason: CanaryRejected
  instances:
  - guard: 85b8a9894c648eb3
    image: localhost/node-env:local
    name: hello-acbaa43f-2d084d
    replicas: 1
    revision: hello-acbaa43f
    served: true
    since: "2026-12-25T09:13:03.067796Z"
    state: Serving
  - guard: cf04b3cc7b2ff6cf
    image: localhost/node-env:local
    name: hello-c5714114-00173d
    replicas: 1
    revision: hello-c5714114
    served: true
    since: "2026-12-25T09:13:11.956007Z"
    state: Draining
  instancesStarted: 2
  observedGeneration: 2
  path: /e2e-record-qgtrx/hello
  phase: Failed
  rejection:
    message: The new revision answered 5xx to 11 of 22 calls (50%); in the same period
      stable answered 5xx to 0 of 26 calls (0%).
    reason: CanaryRejected
    revision: hello-c5714114
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-qgtrx/hello
  sourceDigest: sha256:95b190c84fabcfb12c3121ef85173a9cfcb126cf207bb5d865596e9ab13ef297
  stable:
    functionName: hello-acbaa43f-2d084d
    revision: hello-acbaa43f
    weight: 100
  url: http://127.0.0.1:33655/e2e-record-qgtrx/hello
