# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  annotations:
    functionapp.dev/abort: hello-ed409645/8w5mrkbh
    functionapp.dev/checkpoint: '{"app":"e2e-record-zf9zz/hello","uid":"893f1556-6bde-44ea-bf77-28772b55da7a","stable":{"revision":"hello-cb774d9f","instance":"hello-cb774d9f-8dea2b","makeup":"078c71aed0fc8c4e"},"candidate":{"revision":"hello-eb0252a9","instance":"hello-eb0252a9-497451","makeup":"94181f395c2d740b","step":1},"requests":[{"type":"abort","value":"hello-ed409645/8w5mrkbh","accepted":true}],"history":{"hello-cb774d9f":{"number":1},"hello-ed409645":{"number":2,"failure":{"reason":"Aborted","message":"The
      rollout was aborted on request"}}}}'
  creationTimestamp: "2026-12-31T08:26:15Z"
  finalizers:
  - functionapp.dev/drain
  generation: 3
  name: hello
  namespace: e2e-record-zf9zz
  resourceVersion: "59511"
  uid: 893f1556-6bde-44ea-bf77-28772b55da7a
spec:
  canary:
    steps:
    - pause: 2s
      weight: 10
    - weight: 50
  code:
    inline: |
      import time

      def main():
          time.sleep(0)
          return "v3"
  language: python
status:
  analysis:
    message: 'Too few calls to tell whether the new revision is worse: it needs 50,
      and more if they leave doubt.'
    verdict: TooLittleData
  candidate:
    functionName: hello-eb0252a9-497451
    revision: hello-eb0252a9
    step: 1
    stepStartedAt: "2026-12-31T08:26:31.394967Z"
    weight: 50
  conditions:
  - lastTransitionTime: "2026-12-31T08:26:25Z"
    message: Revision hello-eb0252a9 has 50% of the traffic at step 2 of 2; go on
      with kubectl fnapp promote hello
    observedGeneration: 3
    reason: AwaitingPromotion
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T08:26:20Z"
    message: Revision hello-cb774d9f answers
    observedGeneration: 3
    reason: Serving
    status: "True"
    type: Serving
  - lastTransitionTime: "2026-12-31T08:26:20Z"
    message: The live revisions run today's guard, image and values
    observedGeneration: 3
    reason: UpToDate
    status: "True"
    type: UpToDate
  - lastTransitionTime: "2026-12-31T08:26:25Z"
    message: Revision hello-eb0252a9 has 50% of the traffic at step 2 of 2; go on
      with kubectl fnapp promote hello
    observedGeneration: 3
    reason: AwaitingPromotion
    status: "True"
    type: Reconciling
  confirmedRouting: bea4751abc8734b7
  instances:
  - guard: 8ad68967b3865644
    image: localhost/python-env:local
    name: hello-cb774d9f-8dea2b
    replicas: 1
    revision: hello-cb774d9f
    served: true
    since: "2026-12-31T08:26:20.223588Z"
    state: Serving
  - guard: 50137f831e347f2d
    image: localhost/python-env:local
    name: hello-eb0252a9-497451
    replicas: 1
    revision: hello-eb0252a9
    served: true
    since: "2026-12-31T08:26:29.216824Z"
    state: Serving
  instancesStarted: 3
  observedGeneration: 3
  originalUID: 893f1556-6bde-44ea-bf77-28772b55da7a
  path: /e2e-record-zf9zz/hello
  phase: Canary
  requests:
  - accepted: true
    message: hello-ed409645 gets no more traffic
    type: abort
    value: hello-ed409645/8w5mrkbh
  rollout:
    revision: hello-eb0252a9
    since: "2026-12-31T08:26:31.397088Z"
    stage: AwaitingPromotion
    startedAt: "2026-12-31T08:26:25.808821Z"
    traceID: ecd922ebce621940a7edfe50d0550316
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-zf9zz/hello
  sourceDigest: sha256:0369a7dad3aaa70c5d65bffb23647f50a9c51d6cc27e133e65961ae59e0dbd8e
  stable:
    functionName: hello-cb774d9f-8dea2b
    revision: hello-cb774d9f
    weight: 50
  url: http://127.0.0.1:34925/e2e-record-zf9zz/hello
