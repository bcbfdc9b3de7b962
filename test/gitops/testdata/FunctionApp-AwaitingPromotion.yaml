# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  annotations:
    functionapp.dev/abort: hello-ed409645/n9c58cv7
  creationTimestamp: "2026-12-25T09:11:49Z"
  finalizers:
  - functionapp.dev/drain
  generation: 3
  name: hello
  namespace: e2e-record-9vzpb
  resourceVersion: "6585"
  uid: d752b4fd-aac6-4d6a-8992-4e6d3d6bbbf3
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
    functionName: hello-eb0252a9-d06977
    revision: hello-eb0252a9
    step: 1
    stepStartedAt: "2026-12-25T09:12:10.489604Z"
    weight: 50
  conditions:
  - lastTransitionTime: "2026-12-25T09:12:01Z"
    message: Revision hello-eb0252a9 has 50% of the traffic at step 2 of 2; go on
      with kubectl fnapp promote hello
    observedGeneration: 3
    reason: AwaitingPromotion
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-25T09:11:55Z"
    message: Revision hello-cb774d9f answers
    observedGeneration: 3
    reason: Serving
    status: "True"
    type: Serving
  - lastTransitionTime: "2026-12-25T09:11:54Z"
    message: The live revisions run today's guard, image and values
    observedGeneration: 3
    reason: UpToDate
    status: "True"
    type: UpToDate
  - lastTransitionTime: "2026-12-25T09:12:02Z"
    message: Revision hello-eb0252a9 has 50% of the traffic at step 2 of 2; go on
      with kubectl fnapp promote hello
    observedGeneration: 3
    reason: AwaitingPromotion
    status: "True"
    type: Reconciling
  confirmedRouting: edd071ee4fd0457f
  instances:
  - guard: e78cbb0137f1261f
    image: localhost/python-env:local
    name: hello-cb774d9f-43f195
    replicas: 1
    revision: hello-cb774d9f
    served: true
    since: "2026-12-25T09:11:54.878616Z"
    state: Serving
  - guard: 872f6ab8102cb85b
    image: localhost/python-env:local
    name: hello-eb0252a9-d06977
    replicas: 1
    revision: hello-eb0252a9
    served: true
    since: "2026-12-25T09:12:07.999999Z"
    state: Serving
  instancesStarted: 3
  observedGeneration: 3
  path: /e2e-record-9vzpb/hello
  phase: Canary
  requests:
  - accepted: true
    message: hello-ed409645 gets no more traffic
    type: abort
    value: hello-ed409645/n9c58cv7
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
  sourceDigest: sha256:0369a7dad3aaa70c5d65bffb23647f50a9c51d6cc27e133e65961ae59e0dbd8e
  stable:
    functionName: hello-cb774d9f-43f195
    revision: hello-cb774d9f
    weight: 50
  url: http://127.0.0.1:33655/e2e-record-9vzpb/hello
