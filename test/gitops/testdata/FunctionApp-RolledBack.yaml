# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  annotations:
    functionapp.dev/abort: hello-ed409645/8w5mrkbh
    functionapp.dev/checkpoint: '{"app":"e2e-record-zf9zz/hello","uid":"893f1556-6bde-44ea-bf77-28772b55da7a","stable":{"revision":"hello-cb774d9f","instance":"hello-cb774d9f-a18b76","makeup":"078c71aed0fc8c4e"},"previous":{"revision":"hello-eb0252a9","rolledBack":true},"rollback":{"revision":"hello-cb774d9f","insteadOf":"hello-eb0252a9","avoids":["hello-eb0252a9"]},"requests":[{"type":"abort","value":"hello-ed409645/8w5mrkbh","accepted":true},{"type":"promote","value":"hello-eb0252a9/8vprppm2","accepted":true},{"type":"rollback","value":"hello-cb774d9f/fvvmhxtv","accepted":true}],"history":{"hello-cb774d9f":{"number":1},"hello-eb0252a9":{"number":3,"promotedAt":"2026-12-31T08:26:31Z","rolledBack":true},"hello-ed409645":{"number":2,"failure":{"reason":"Aborted","message":"The
      rollout was aborted on request"}}}}'
    functionapp.dev/promote: hello-eb0252a9/8vprppm2
    functionapp.dev/rollback: hello-cb774d9f/fvvmhxtv
  creationTimestamp: "2026-12-31T08:26:15Z"
  finalizers:
  - functionapp.dev/drain
  generation: 5
  name: hello
  namespace: e2e-record-zf9zz
  resourceVersion: "59856"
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
  - lastTransitionTime: "2026-12-31T08:27:02Z"
    message: The app was rolled back to revision hello-cb774d9f, which serves in place
      of hello-eb0252a9 until new code takes the traffic or you run kubectl fnapp
      retry hello
    observedGeneration: 5
    reason: RolledBack
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T08:26:20Z"
    message: Revision hello-cb774d9f answers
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
  - lastTransitionTime: "2026-12-31T08:27:05Z"
    message: The app was rolled back to revision hello-cb774d9f, which serves in place
      of hello-eb0252a9 until new code takes the traffic or you run kubectl fnapp
      retry hello
    observedGeneration: 5
    reason: RolledBack
    status: "True"
    type: Stalled
  confirmedRouting: b1e2e2da9f27399e
  failure:
    message: The app was rolled back to revision hello-cb774d9f, which serves in place
      of hello-eb0252a9 until new code takes the traffic or you run kubectl fnapp
      retry hello
    reason: RolledBack
  instances:
  - guard: 50137f831e347f2d
    image: localhost/python-env:local
    name: hello-eb0252a9-497451
    replicas: 1
    revision: hello-eb0252a9
    served: true
    since: "2026-12-31T08:27:05.473198Z"
    state: Draining
    warm: true
  - guard: 8ad68967b3865644
    image: localhost/python-env:local
    name: hello-cb774d9f-a18b76
    replicas: 1
    revision: hello-cb774d9f
    served: true
    since: "2026-12-31T08:27:05.351504Z"
    state: Serving
  instancesStarted: 4
  observedGeneration: 5
  originalUID: 893f1556-6bde-44ea-bf77-28772b55da7a
  path: /e2e-record-zf9zz/hello
  phase: Failed
  previous:
    revision: hello-eb0252a9
    rolledBack: true
  requests:
  - accepted: true
    message: hello-ed409645 gets no more traffic
    type: abort
    value: hello-ed409645/8w5mrkbh
  - accepted: true
    message: hello-eb0252a9 has passed step 2
    type: promote
    value: hello-eb0252a9/8vprppm2
  - accepted: true
    message: hello-cb774d9f is served until new code takes the traffic
    type: rollback
    value: hello-cb774d9f/fvvmhxtv
  rollback:
    avoids:
    - hello-eb0252a9
    insteadOf: hello-eb0252a9
    revision: hello-cb774d9f
  rollout:
    revision: hello-cb774d9f
    since: "2026-12-31T08:27:05.476127Z"
    stage: Draining
    startedAt: "2026-12-31T08:27:02.005970Z"
    traceID: 1232219cd686beb951c34dcd3d348137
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
    functionName: hello-cb774d9f-a18b76
    revision: hello-cb774d9f
    weight: 100
  url: http://127.0.0.1:34925/e2e-record-zf9zz/hello
