apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - greeter
  - prices
# Every environment that builds on this folder gets the component too.
components:
  - ../../../config/kustomize
