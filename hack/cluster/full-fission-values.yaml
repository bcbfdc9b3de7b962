# On top of fission-values.yaml: the full cluster has a volume and the Gateway API.
persistence: {enabled: true}
gatewayAPI: {enabled: true}
