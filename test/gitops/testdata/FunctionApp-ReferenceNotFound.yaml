# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-25T09:13:18Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: referencenotfound
  namespace: e2e-record-lgkmp
  resourceVersion: "8200"
  uid: 4a4805b2-ff26-4030-af88-51e7e7eb60c1
spec:
  code:
    configMapRef:
      name: absent
  language: python
status:
  blockedAt: "2026-12-25T09:13:18.816411Z"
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
  - lastTransitionTime: "2026-12-25T09:13:18Z"
    message: ConfigMap "absent", which code.configMapRef names, does not exist; create
      it in the app's namespace
    observedGeneration: 1
    reason: ReferenceNotFound
    status: "True"
    type: Reconciling
  confirmedRouting: 161a1bfffa621be8
  observedGeneration: 1
  path: /e2e-record-lgkmp/referencenotfound
  phase: Pending
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-lgkmp/referencenotfound
  url: http://127.0.0.1:33655/e2e-record-lgkmp/referencenotfound
