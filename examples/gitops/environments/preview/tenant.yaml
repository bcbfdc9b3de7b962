apiVersion: functionapp.dev/v1alpha1
kind: FunctionTenant
metadata:
  name: shop-preview
  annotations:
    # The apps follow once the tenant is healthy, and so has its namespace.
    argocd.argoproj.io/sync-wave: "-1"
spec:
  quota: {limits.cpu: "3", limits.memory: 4Gi}
  owners:
    - {kind: Group, name: shop-developers}
  # Closing the pull request deletes the namespace. This is for one that stays open and is forgotten.
  expiry: {after: 2d, idleFor: 12h}
