# Reports leftover test namespaces. Read `kubectl fnapp cleanup plan`, then set mode to Delete.
apiVersion: functionapp.dev/v1alpha1
kind: NamespaceCleanupPolicy
metadata:
  name: test-namespaces
spec:
  match:
    namePrefixes: [diag-, l1-test-, rbac-verify-, sa-verify-, fission-]
    exclude: [diag-keep]
  expiry: {after: 24h, idleFor: 2h}
  mode: DryRun
