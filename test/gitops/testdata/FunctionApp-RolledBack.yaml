# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  annotations:
    functionapp.dev/abort: hello-ed409645/lwhhsfr6
    functionapp.dev/checkpoint: '{"app":"e2e-record-t4v4n/hello","uid":"874ab6a6-4cc7-4c34-b145-ec8eae63438f","stable":{"revision":"hello-cb774d9f","instance":"hello-cb774d9f-0490f7","makeup":"6d03140a6677cbed"},"previous":{"revision":"hello-eb0252a9","rolledBack":true},"rollback":{"revision":"hello-cb774d9f","insteadOf":"hello-eb0252a9","avoids":["hello-eb0252a9"]},"requests":[{"type":"abort","value":"hello-ed409645/lwhhsfr6","accepted":true},{"type":"promote","value":"hello-eb0252a9/6twhl52d","accepted":true},{"type":"rollback","value":"hello-cb774d9f/hj9qrf8c","accepted":true}],"history":{"hello-cb774d9f":{"number":1},"hello-eb0252a9":{"number":3,"promotedAt":"2026-12-31T13:41:46Z","rolledBack":true},"hello-ed409645":{"number":2,"failure":{"reason":"Aborted","message":"The
      rollout was aborted on request"}}}}'
    functionapp.dev/promote: hello-eb0252a9/6twhl52d
    functionapp.dev/rollback: hello-cb774d9f/hj9qrf8c
  creationTimestamp: "2026-12-31T13:41:28Z"
  finalizers:
  - functionapp.dev/drain
  generation: 5
  name: hello
  namespace: e2e-record-t4v4n
  resourceVersion: "5313"
  uid: 874ab6a6-4cc7-4c34-b145-ec8eae63438f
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
  - lastTransitionTime: "2026-12-31T13:42:16Z"
    message: The app was rolled back to revision hello-cb774d9f, which serves in place
      of hello-eb0252a9 until new code takes the traffic or you run kubectl fnapp
      retry hello
    observedGeneration: 5
    reason: RolledBack
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T13:41:32Z"
    message: Revision hello-cb774d9f is serving calls
    observedGeneration: 5
    reason: Serving
    status: "True"
    type: Serving
  - lastTransitionTime: "2026-12-31T13:41:32Z"
    message: The pods run the current runtime image and Secret values
    observedGeneration: 5
    reason: UpToDate
    status: "True"
    type: UpToDate
  - lastTransitionTime: "2026-12-31T13:42:20Z"
    message: The app was rolled back to revision hello-cb774d9f, which serves in place
      of hello-eb0252a9 until new code takes the traffic or you run kubectl fnapp
      retry hello
    observedGeneration: 5
    reason: RolledBack
    status: "True"
    type: Stalled
  confirmedRouting: 940a54e27761a5e6
  failure:
    message: The app was rolled back to revision hello-cb774d9f, which serves in place
      of hello-eb0252a9 until new code takes the traffic or you run kubectl fnapp
      retry hello
    reason: RolledBack
  instances:
  - guard: dfefe7835cca8888
    image: localhost/python-env:local
    name: hello-eb0252a9-a57bcd
    replicas: 1
    revision: hello-eb0252a9
    served: true
    since: "2026-12-31T13:42:20.111672Z"
    state: Draining
    warm: true
  - guard: 21c4fc17bd1a8624
    image: localhost/python-env:local
    name: hello-cb774d9f-0490f7
    replicas: 1
    revision: hello-cb774d9f
    served: true
    since: "2026-12-31T13:42:20.001664Z"
    state: Serving
  instancesStarted: 4
  observedGeneration: 5
  originalUID: 874ab6a6-4cc7-4c34-b145-ec8eae63438f
  path: /e2e-record-t4v4n/hello
  phase: Failed
  previous:
    revision: hello-eb0252a9
    rolledBack: true
  requests:
  - accepted: true
    message: hello-ed409645 gets no more traffic
    type: abort
    value: hello-ed409645/lwhhsfr6
  - accepted: true
    message: hello-eb0252a9 has passed step 2
    type: promote
    value: hello-eb0252a9/6twhl52d
  - accepted: true
    message: hello-cb774d9f is served until new code takes the traffic
    type: rollback
    value: hello-cb774d9f/hj9qrf8c
  rollback:
    avoids:
    - hello-eb0252a9
    insteadOf: hello-eb0252a9
    revision: hello-cb774d9f
  rollout:
    revision: hello-cb774d9f
    since: "2026-12-31T13:42:20.113102Z"
    stage: Draining
    startedAt: "2026-12-31T13:42:16.824102Z"
    traceID: 1e70095c2ddbb23528202b852b4074a0
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-t4v4n/hello
  sourceDigest: sha256:0369a7dad3aaa70c5d65bffb23647f50a9c51d6cc27e133e65961ae59e0dbd8e
  stable:
    functionName: hello-cb774d9f-0490f7
    revision: hello-cb774d9f
    weight: 100
  url: http://127.0.0.1:41507/e2e-record-t4v4n/hello
