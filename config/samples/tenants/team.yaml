# A permanent namespace for one team: room for six apps and one rollout.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionTenant
metadata:
  name: team-a
spec:
  quota:
    limits.cpu: "4"
    limits.memory: 8Gi
    count/functionapps.functionapp.dev: "6"
  owners:
    - {kind: Group, name: team-a}
  hosts: ["*.a.example.com"]
  pathPrefixes: [/shorturl]
