# What the OLM bundle says of itself. make manifests adds the version, the kinds, the samples and what is installed.
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  annotations:
    capabilities: Basic Install
    categories: Application Runtime, Developer Tools
    description: Releases Fission functions without losing a request, and keeps tenants' namespaces within quota and expiry.
    operatorframework.io/suggested-namespace: functionapp-system
spec:
  displayName: FunctionApp
  description: |
    One manifest becomes a running [Fission](https://fission.io) function with a route. Updates lose no request, broken code
    gets no traffic, canaries roll themselves back, tenants get namespaces with quotas, and expired namespaces go.

    Install Fission v1.27 yourself, with the release's `fission-values.yaml`. Until then, apps wait with the reason
    `FissionNotInstalled`.

    A tenant's owners can manage Secrets only once you apply the release's `tenant-secrets.yaml`. That right depends on a
    ValidatingAdmissionPolicy, which a bundle cannot hold.
  keywords: [fission, serverless, functions, canary, multi-tenancy]
  maturity: alpha
  minKubeVersion: 1.32.0
  provider: {name: FunctionApp}
  links:
    - {name: Fission, url: "https://fission.io"}
  installModes:
    - {type: OwnNamespace, supported: false}
    - {type: SingleNamespace, supported: false}
    - {type: MultiNamespace, supported: false}
    - {type: AllNamespaces, supported: true}
