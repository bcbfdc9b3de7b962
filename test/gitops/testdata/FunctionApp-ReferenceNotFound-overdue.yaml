# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-31T08:26:18Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: referencenotfound-overdue
  namespace: e2e-record-crm2t
  resourceVersion: "59137"
  uid: c40fa60c-ca16-42d2-aa44-ad41a42e7ab4
spec:
  code:
    configMapRef:
      name: absent
  language: python
  progressDeadline: 5s
status:
  blockedAt: "2026-12-31T08:26:18.338962Z"
  conditions:
  - lastTransitionTime: "2026-12-31T08:26:18Z"
    message: ConfigMap "absent", which code.configMapRef names, does not exist; create
      it in the app's namespace
    observedGeneration: 1
    reason: ReferenceNotFound
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T08:26:18Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T08:26:23Z"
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
  originalUID: c40fa60c-ca16-42d2-aa44-ad41a42e7ab4
  path: /e2e-record-crm2t/referencenotfound-overdue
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
    path: /e2e-record-crm2t/referencenotfound-overdue
  url: http://127.0.0.1:34925/e2e-record-crm2t/referencenotfound-overdue
