# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  annotations:
    functionapp.dev/abort: hello-ed409645/lwhhsfr6
    functionapp.dev/checkpoint: '{"app":"e2e-record-t4v4n/hello","uid":"874ab6a6-4cc7-4c34-b145-ec8eae63438f","stable":{"revision":"hello-eb0252a9","instance":"hello-eb0252a9-a57bcd","makeup":"7ddcb936467789b9"},"previous":{"revision":"hello-cb774d9f"},"requests":[{"type":"abort","value":"hello-ed409645/lwhhsfr6","accepted":true},{"type":"promote","value":"hello-eb0252a9/6twhl52d","accepted":true}],"history":{"hello-cb774d9f":{"number":1,"promotedAt":"2026-12-31T13:41:32Z"},"hello-eb0252a9":{"number":3},"hello-ed409645":{"number":2,"failure":{"reason":"Aborted","message":"The
      rollout was aborted on request"}}}}'
    functionapp.dev/promote: hello-eb0252a9/6twhl52d
  creationTimestamp: "2026-12-31T13:41:28Z"
  finalizers:
  - functionapp.dev/drain
  generation: 5
  name: hello
  namespace: e2e-record-t4v4n
  resourceVersion: "5238"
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
  - lastTransitionTime: "2026-12-31T13:41:46Z"
    message: Revision hello-eb0252a9 has all traffic
    observedGeneration: 5
    reason: Deployed
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T13:41:32Z"
    message: Revision hello-eb0252a9 is serving calls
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
  confirmedRouting: 39a5f14aca1d7144
  instances:
  - guard: dfefe7835cca8888
    image: localhost/python-env:local
    name: hello-eb0252a9-a57bcd
    replicas: 1
    revision: hello-eb0252a9
    served: true
    since: "2026-12-31T13:41:43.952696Z"
    state: Serving
  instancesStarted: 3
  observedGeneration: 5
  originalUID: 874ab6a6-4cc7-4c34-b145-ec8eae63438f
  path: /e2e-record-t4v4n/hello
  phase: Ready
  previous:
    revision: hello-cb774d9f
  requests:
  - accepted: true
    message: hello-ed409645 gets no more traffic
    type: abort
    value: hello-ed409645/lwhhsfr6
  - accepted: true
    message: hello-eb0252a9 has passed step 2
    type: promote
    value: hello-eb0252a9/6twhl52d
  rollout:
    outcome: Promoted
    revision: hello-eb0252a9
    since: "2026-12-31T13:42:16.616397Z"
    startedAt: "2026-12-31T13:41:40.535906Z"
    traceID: 8c71829e581326dcbd94e04858d52555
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
    functionName: hello-eb0252a9-a57bcd
    revision: hello-eb0252a9
    weight: 100
  url: http://127.0.0.1:41507/e2e-record-t4v4n/hello
