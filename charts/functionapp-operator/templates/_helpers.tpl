{{- define "functionapp.image" -}}
{{- $repository := .Values.image.repository | default (index .Chart.Annotations "functionapp.dev/repository") -}}
{{- if .Values.image.digest -}}
{{ $repository }}@{{ .Values.image.digest }}
{{- else -}}
{{ $repository }}:{{ .Values.image.tag | default (index .Chart.Annotations "functionapp.dev/tag") }}
{{- end -}}
{{- end -}}

{{/* The flags that follow the operator's own, as JSON. Of two with one name, the later wins. */}}
{{- define "functionapp.args" -}}
{{- $args := list (print "--fission-namespace=" .Values.fissionNamespace) -}}
{{- with .Values.routerURL }}{{ $args = append $args (print "--router-url=" .) }}{{ end -}}
{{- with .Values.guard.image }}{{ $args = append $args (print "--guard-image=" .) }}{{ end -}}
{{- with .Values.guard.pullSecret }}{{ $args = append $args (print "--guard-pull-secret=" .) }}{{ end -}}
{{- if not .Values.webhook.enabled }}{{ $args = append $args "--webhook-bind-address=0" }}{{ end -}}
{{ concat $args .Values.extraArgs | toJson }}
{{- end -}}
