# Health checks and actions for Argo CD. Add it to the components of the kustomization that holds argocd-cm.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: argocd-cm.yaml
    target: {kind: ConfigMap, name: argocd-cm}
