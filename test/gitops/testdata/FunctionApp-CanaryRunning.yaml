# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  annotations:
    functionapp.dev/abort: hello-ed409645/lwhhsfr6
    functionapp.dev/checkpoint: '{"app":"e2e-record-t4v4n/hello","uid":"874ab6a6-4cc7-4c34-b145-ec8eae63438f","stable":{"revision":"hello-cb774d9f","instance":"hello-cb774d9f-e9de69","makeup":"6d03140a6677cbed"},"candidate":{"revision":"hello-eb0252a9","instance":"hello-eb0252a9-a57bcd","makeup":"7ddcb936467789b9"},"requests":[{"type":"abort","value":"hello-ed409645/lwhhsfr6","accepted":true}],"history":{"hello-cb774d9f":{"number":1},"hello-ed409645":{"number":2,"failure":{"reason":"Aborted","message":"The
      rollout was aborted on request"}}}}'
  creationTimestamp: "2026-12-31T13:41:28Z"
  finalizers:
  - functionapp.dev/drain
  generation: 3
  name: hello
  namespace: e2e-record-t4v4n
  resourceVersion: "5041"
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
  analysis:
    message: 'Too few calls to tell whether the new revision is worse: it needs 50,
      and more if they leave doubt.'
    verdict: TooLittleData
  candidate:
    functionName: hello-eb0252a9-a57bcd
    revision: hello-eb0252a9
    stepStartedAt: "2026-12-31T13:41:44.089225Z"
    weight: 10
  conditions:
  - lastTransitionTime: "2026-12-31T13:41:40Z"
    message: Revision hello-eb0252a9 has 10% of the traffic at step 1 of 2, which
      lasts 2s
    observedGeneration: 3
    reason: CanaryRunning
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T13:41:32Z"
    message: Revision hello-cb774d9f is serving calls
    observedGeneration: 3
    reason: Serving
    status: "True"
    type: Serving
  - lastTransitionTime: "2026-12-31T13:41:32Z"
    message: The pods run the current runtime image and Secret values
    observedGeneration: 3
    reason: UpToDate
    status: "True"
    type: UpToDate
  - lastTransitionTime: "2026-12-31T13:41:40Z"
    message: Revision hello-eb0252a9 has 10% of the traffic at step 1 of 2, which
      lasts 2s
    observedGeneration: 3
    reason: CanaryRunning
    status: "True"
    type: Reconciling
  confirmedRouting: 5b24a6a5f3be2c4b
  instances:
  - guard: 21c4fc17bd1a8624
    image: localhost/python-env:local
    name: hello-cb774d9f-e9de69
    replicas: 1
    revision: hello-cb774d9f
    served: true
    since: "2026-12-31T13:41:32.710359Z"
    state: Serving
  - guard: dfefe7835cca8888
    image: localhost/python-env:local
    name: hello-eb0252a9-a57bcd
    replicas: 1
    revision: hello-eb0252a9
    served: true
    since: "2026-12-31T13:41:43.952696Z"
    state: Serving
  instancesStarted: 3
  observedGeneration: 3
  originalUID: 874ab6a6-4cc7-4c34-b145-ec8eae63438f
  path: /e2e-record-t4v4n/hello
  phase: Canary
  requests:
  - accepted: true
    message: hello-ed409645 gets no more traffic
    type: abort
    value: hello-ed409645/lwhhsfr6
  rollout:
    revision: hello-eb0252a9
    since: "2026-12-31T13:41:44.093519Z"
    stage: CanaryRunning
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
    functionName: hello-cb774d9f-e9de69
    revision: hello-cb774d9f
    weight: 90
  url: http://127.0.0.1:41507/e2e-record-t4v4n/hello
