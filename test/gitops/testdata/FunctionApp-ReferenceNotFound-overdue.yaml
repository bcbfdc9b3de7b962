# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-25T09:13:18Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: referencenotfound-overdue
  namespace: e2e-record-lgkmp
  resourceVersion: "8435"
  uid: f65289cd-f79a-4f85-bb4f-6a8e2af143fe
spec:
  code:
    configMapRef:
      name: absent
  language: python
  progressDeadline: 5s
status:
  blockedAt: "2026-12-25T09:13:18.887133Z"
  conditions:
  - lastTransitionTime: "2026-12-25T09:13:18Z"
    message: ConfigMap "absent", which code.configMapRef names, does not exist; create
      it in the app's namespace
    observedGeneration: 1
    reason: ReferenceNotFound
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-25T09:13:18Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-25T09:13:23Z"
    message: ConfigMap "absent", which code.configMapRef names, does not exist; create
      it in the app's namespace
    observedGeneration: 1
    reason: ReferenceNotFound
    status: "True"
    type: Stalled
  confirmedRouting: 161a1bfffa621be8
  failure:
    message: ConfigMap "absent", which code.configMapRef names, does not exist; create
      it in the app's namespace
    reason: ReferenceNotFound
  observedGeneration: 1
  path: /e2e-record-lgkmp/referencenotfound-overdue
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
    path: /e2e-record-lgkmp/referencenotfound-overdue
  url: http://127.0.0.1:33655/e2e-record-lgkmp/referencenotfound-overdue
