# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  annotations:
    functionapp.dev/abort: hello-ed409645/8w5mrkbh
    functionapp.dev/checkpoint: '{"app":"e2e-record-zf9zz/hello","uid":"893f1556-6bde-44ea-bf77-28772b55da7a","stable":{"revision":"hello-eb0252a9","instance":"hello-eb0252a9-497451","makeup":"94181f395c2d740b"},"previous":{"revision":"hello-cb774d9f"},"requests":[{"type":"abort","value":"hello-ed409645/8w5mrkbh","accepted":true},{"type":"promote","value":"hello-eb0252a9/8vprppm2","accepted":true}],"history":{"hello-cb774d9f":{"number":1,"promotedAt":"2026-12-31T08:26:20Z"},"hello-eb0252a9":{"number":3},"hello-ed409645":{"number":2,"failure":{"reason":"Aborted","message":"The
      rollout was aborted on request"}}}}'
    functionapp.dev/promote: hello-eb0252a9/8vprppm2
  creationTimestamp: "2026-12-31T08:26:15Z"
  finalizers:
  - functionapp.dev/drain
  generation: 5
  name: hello
  namespace: e2e-record-zf9zz
  resourceVersion: "59784"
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
  conditions:
  - lastTransitionTime: "2026-12-31T08:26:31Z"
    message: Revision hello-eb0252a9 has all traffic
    observedGeneration: 5
    reason: Deployed
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T08:26:20Z"
    message: Revision hello-eb0252a9 answers
    observedGeneration: 5
    reason: Serving
    status: "True"
    type: Serving
  - lastTransitionTime: "2026-12-31T08:26:20Z"
    message: The live revisions run today's guard, image and values
    observedGeneration: 5
    reason: UpToDate
    status: "True"
    type: UpToDate
  confirmedRouting: 705a6de0dc918314
  instances:
  - guard: 50137f831e347f2d
    image: localhost/python-env:local
    name: hello-eb0252a9-497451
    replicas: 1
    revision: hello-eb0252a9
    served: true
    since: "2026-12-31T08:26:29.216824Z"
    state: Serving
  instancesStarted: 3
  observedGeneration: 5
  originalUID: 893f1556-6bde-44ea-bf77-28772b55da7a
  path: /e2e-record-zf9zz/hello
  phase: Ready
  previous:
    revision: hello-cb774d9f
  requests:
  - accepted: true
    message: hello-ed409645 gets no more traffic
    type: abort
    value: hello-ed409645/8w5mrkbh
  - accepted: true
    message: hello-eb0252a9 has passed step 2
    type: promote
    value: hello-eb0252a9/8vprppm2
  rollout:
    outcome: Promoted
    revision: hello-eb0252a9
    since: "2026-12-31T08:27:01.759753Z"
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
    functionName: hello-eb0252a9-497451
    revision: hello-eb0252a9
    weight: 100
  url: http://127.0.0.1:34925/e2e-record-zf9zz/hello
