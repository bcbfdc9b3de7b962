# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: NamespaceCleanupPolicy
metadata:
  creationTimestamp: "2026-12-31T13:41:31Z"
  generation: 2
  name: e2e-record-c2l59
  resourceVersion: "4238"
  uid: f1ebdbe8-7852-447e-b816-9805c660bb04
spec:
  expiry:
    after: 1h
  match:
    namePrefixes:
    - e2e-record-c2l59
    selector:
      matchLabels:
        not a key: x
  mode: DryRun
status:
  conditions:
  - lastTransitionTime: "2026-12-31T13:41:31Z"
    message: 'spec.match is invalid: key: Invalid value: "not a key": name part must
      consist of alphanumeric characters, ''-'', ''_'' or ''.'', and must start and
      end with an alphanumeric character (e.g. ''MyName'',  or ''my.name'',  or ''123-abc'',
      regex used for validation is ''([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]'').
      Until it is corrected, no policy deletes a namespace that this one might mean.'
    observedGeneration: 2
    reason: InvalidPolicy
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T13:41:31Z"
    message: 'spec.match is invalid: key: Invalid value: "not a key": name part must
      consist of alphanumeric characters, ''-'', ''_'' or ''.'', and must start and
      end with an alphanumeric character (e.g. ''MyName'',  or ''my.name'',  or ''123-abc'',
      regex used for validation is ''([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]'').
      Until it is corrected, no policy deletes a namespace that this one might mean.'
    observedGeneration: 2
    reason: InvalidPolicy
    status: "True"
    type: Stalled
  deleted: 0
  expired: 0
  matched: 0
  observedGeneration: 2
