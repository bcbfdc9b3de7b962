apiVersion: functionapp.dev/v1alpha1
kind: FunctionTenant
metadata:
  name: shop-prod
  annotations:
    # The apps follow once the tenant is healthy, and so has its namespace.
    argocd.argoproj.io/sync-wave: "-1"
spec:
  quota: {limits.cpu: "8", limits.memory: 8Gi}
