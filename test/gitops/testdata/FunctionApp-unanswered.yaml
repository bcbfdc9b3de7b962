# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  annotations:
    functionapp.dev/abort: hello-ed409645/n9c58cv7
  creationTimestamp: "2026-12-25T09:11:49Z"
  finalizers:
  - functionapp.dev/drain
  generation: 2
  name: hello
  namespace: e2e-record-9vzpb
  resourceVersion: "6340"
  uid: d752b4fd-aac6-4d6a-8992-4e6d3d6bbbf3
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
    functionName: hello-ed409645-8fee73
    revision: hello-ed409645
    weight: 10
  conditions:
  - lastTransitionTime: "2026-12-25T09:12:01Z"
    message: Revision hello-ed409645 is held at 10% of the traffic
    observedGeneration: 2
    reason: CanaryHeld
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-25T09:11:55Z"
    message: Revision hello-cb774d9f answers
    observedGeneration: 2
    reason: Serving
    status: "True"
    type: Serving
  - lastTransitionTime: "2026-12-25T09:11:54Z"
    message: The live revisions run today's guard, image and values
    observedGeneration: 2
    reason: UpToDate
    status: "True"
    type: UpToDate
  confirmedRouting: 9c746eaa20ffc874
  instances:
  - guard: e78cbb0137f1261f
    image: localhost/python-env:local
    name: hello-cb774d9f-43f195
    replicas: 1
    revision: hello-cb774d9f
    served: true
    since: "2026-12-25T09:11:54.878616Z"
    state: Serving
  - guard: 209091f4f552f1f0
    image: localhost/python-env:local
    name: hello-ed409645-8fee73
    replicas: 1
    revision: hello-ed409645
    served: true
    since: "2026-12-25T09:12:00.839505Z"
    state: Serving
  instancesStarted: 2
  observedGeneration: 2
  path: /e2e-record-9vzpb/hello
  phase: Canary
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-9vzpb/hello
  sourceDigest: sha256:8586c4e989a1bb085fbe347fe40a9ac10c02a4789f9cc18bf6c2f358a84410ae
  stable:
    functionName: hello-cb774d9f-43f195
    revision: hello-cb774d9f
    weight: 90
  url: http://127.0.0.1:33655/e2e-record-9vzpb/hello
