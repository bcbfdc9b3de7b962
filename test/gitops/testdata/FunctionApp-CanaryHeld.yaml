# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  annotations:
    functionapp.dev/checkpoint: '{"app":"e2e-record-zf9zz/hello","uid":"893f1556-6bde-44ea-bf77-28772b55da7a","stable":{"revision":"hello-cb774d9f","instance":"hello-cb774d9f-8dea2b","makeup":"078c71aed0fc8c4e"},"candidate":{"revision":"hello-ed409645","instance":"hello-ed409645-8e1746","makeup":"f9ba575607ad8799"},"history":{"hello-cb774d9f":{"number":1}}}'
  creationTimestamp: "2026-12-31T08:26:15Z"
  finalizers:
  - functionapp.dev/drain
  generation: 2
  name: hello
  namespace: e2e-record-zf9zz
  resourceVersion: "59274"
  uid: 893f1556-6bde-44ea-bf77-28772b55da7a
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
    functionName: hello-ed409645-8e1746
    revision: hello-ed409645
    weight: 10
  conditions:
  - lastTransitionTime: "2026-12-31T08:26:25Z"
    message: Revision hello-ed409645 is held at 10% of the traffic
    observedGeneration: 2
    reason: CanaryHeld
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T08:26:20Z"
    message: Revision hello-cb774d9f answers
    observedGeneration: 2
    reason: Serving
    status: "True"
    type: Serving
  - lastTransitionTime: "2026-12-31T08:26:20Z"
    message: The live revisions run today's guard, image and values
    observedGeneration: 2
    reason: UpToDate
    status: "True"
    type: UpToDate
  confirmedRouting: 8a8beabc3c78e7f2
  instances:
  - guard: 8ad68967b3865644
    image: localhost/python-env:local
    name: hello-cb774d9f-8dea2b
    replicas: 1
    revision: hello-cb774d9f
    served: true
    since: "2026-12-31T08:26:20.223588Z"
    state: Serving
  - guard: e619c8958bc69937
    image: localhost/python-env:local
    name: hello-ed409645-8e1746
    replicas: 1
    revision: hello-ed409645
    served: true
    since: "2026-12-31T08:26:25.307350Z"
    state: Serving
  instancesStarted: 2
  observedGeneration: 2
  originalUID: 893f1556-6bde-44ea-bf77-28772b55da7a
  path: /e2e-record-zf9zz/hello
  phase: Canary
  rollout:
    revision: hello-ed409645
    since: "2026-12-31T08:26:25.471183Z"
    stage: CanaryHeld
    startedAt: "2026-12-31T08:26:21.323473Z"
    traceID: 69520222a76a7fc378a66b619b348283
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
  sourceDigest: sha256:8586c4e989a1bb085fbe347fe40a9ac10c02a4789f9cc18bf6c2f358a84410ae
  stable:
    functionName: hello-cb774d9f-8dea2b
    revision: hello-cb774d9f
    weight: 90
  url: http://127.0.0.1:34925/e2e-record-zf9zz/hello
