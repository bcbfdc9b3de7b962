# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  annotations:
    functionapp.dev/checkpoint: '{"app":"e2e-record-t4v4n/hello","uid":"874ab6a6-4cc7-4c34-b145-ec8eae63438f","stable":{"revision":"hello-cb774d9f","instance":"hello-cb774d9f-e9de69","makeup":"6d03140a6677cbed"},"candidate":{"revision":"hello-ed409645","instance":"hello-ed409645-fa5825","makeup":"51d230e08df24562"},"history":{"hello-cb774d9f":{"number":1}}}'
  creationTimestamp: "2026-12-31T13:41:28Z"
  finalizers:
  - functionapp.dev/drain
  generation: 2
  name: hello
  namespace: e2e-record-t4v4n
  resourceVersion: "4858"
  uid: 874ab6a6-4cc7-4c34-b145-ec8eae63438f
spec:
  canary:
    weight: 10
  code:
    inline: |
      import time

      def main():
          time.sleep(0)
          return "v2"
  language: python
status:
  analysis:
    message: 'Too few calls to tell whether the new revision is worse: it needs 50,
      and more if they leave doubt.'
    verdict: TooLittleData
  candidate:
    functionName: hello-ed409645-fa5825
    revision: hello-ed409645
    weight: 10
  conditions:
  - lastTransitionTime: "2026-12-31T13:41:40Z"
    message: Revision hello-ed409645 is held at 10% of the traffic
    observedGeneration: 2
    reason: CanaryHeld
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T13:41:32Z"
    message: Revision hello-cb774d9f is serving calls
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
  confirmedRouting: 5a2cad46fe981a46
  instances:
  - guard: 21c4fc17bd1a8624
    image: localhost/python-env:local
    name: hello-cb774d9f-e9de69
    replicas: 1
    revision: hello-cb774d9f
    served: true
    since: "2026-12-31T13:41:32.710359Z"
    state: Serving
  - guard: 78b6598ffa843d36
    image: localhost/python-env:local
    name: hello-ed409645-fa5825
    replicas: 1
    revision: hello-ed409645
    served: true
    since: "2026-12-31T13:41:39.914588Z"
    state: Serving
  instancesStarted: 2
  observedGeneration: 2
  originalUID: 874ab6a6-4cc7-4c34-b145-ec8eae63438f
  path: /e2e-record-t4v4n/hello
  phase: Canary
  rollout:
    revision: hello-ed409645
    since: "2026-12-31T13:41:40.193673Z"
    stage: CanaryHeld
    startedAt: "2026-12-31T13:41:33.038402Z"
    traceID: 8cb0b7d4ebbc228ca9cd8b842b8ff223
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
  sourceDigest: sha256:8586c4e989a1bb085fbe347fe40a9ac10c02a4789f9cc18bf6c2f358a84410ae
  stable:
    functionName: hello-cb774d9f-e9de69
    revision: hello-cb774d9f
    weight: 90
  url: http://127.0.0.1:41507/e2e-record-t4v4n/hello
