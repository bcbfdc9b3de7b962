apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: shop
  namespace: argocd
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - list:
        elements:
          - environment: dev
          - environment: prod
  template:
    metadata:
      name: "shop-{{.environment}}"
    spec:
      project: default
      source:
        repoURL: https://github.com/example/shop.git
        targetRevision: main
        path: "environments/{{.environment}}"
      destination:
        server: https://kubernetes.default.svc
      syncPolicy:
        automated: {prune: true, selfHeal: true}
