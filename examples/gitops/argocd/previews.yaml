# Each open pull request with the label "preview" gets a tenant of its own.
# Its manifests come from the pull request, so label only those whose authors you would let deploy.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: shop-previews
  namespace: argocd
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - pullRequest:
        github:
          owner: example
          repo: shop
          labels: [preview]
        requeueAfterSeconds: 300
  template:
    metadata:
      name: "shop-pr-{{.number}}"
    spec:
      project: default
      source:
        repoURL: https://github.com/example/shop.git
        targetRevision: "{{.head_sha}}"
        path: environments/preview
        kustomize:
          namespace: "shop-pr-{{.number}}"
          patches:
            - target: {kind: FunctionTenant}
              patch: |
                - {op: replace, path: /metadata/name, value: "shop-pr-{{.number}}"}
      destination:
        server: https://kubernetes.default.svc
      # No CreateNamespace: it would bring an expired tenant's namespace back, with no quota and no expiry.
      syncPolicy:
        automated: {prune: true, selfHeal: true}
