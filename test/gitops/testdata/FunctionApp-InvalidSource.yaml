# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-25T09:13:18Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: invalidsource
  namespace: e2e-record-lgkmp
  resourceVersion: "8212"
  uid: 5a4ffef9-1080-4216-a2e8-1933e390dbd2
spec:
  code:
    configMapRef:
      name: invalid
  language: python
status:
  conditions:
  - lastTransitionTime: "2026-12-25T09:13:18Z"
    message: the code is empty; put the function in main.py
    observedGeneration: 1
    reason: InvalidSource
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-25T09:13:18Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-25T09:13:18Z"
    message: the code is empty; put the function in main.py
    observedGeneration: 1
    reason: InvalidSource
    status: "True"
    type: Stalled
  confirmedRouting: 161a1bfffa621be8
  failure:
    message: the code is empty; put the function in main.py
    reason: InvalidSource
  observedGeneration: 1
  path: /e2e-record-lgkmp/invalidsource
  phase: Failed
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-lgkmp/invalidsource
  url: http://127.0.0.1:33655/e2e-record-lgkmp/invalidsource
