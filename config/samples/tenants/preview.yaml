# A namespace for one pull request. It goes once it is two hours old and has been idle for half an hour.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionTenant
metadata:
  name: preview-1234
spec:
  quota: {limits.cpu: "2", limits.memory: 4Gi}
  owners:
    - {kind: ServiceAccount, name: deployer, namespace: ci}
  expiry: {after: 2h, idleFor: 30m}
