apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - owner_roles.yaml
  - owner_secrets_policy.yaml
