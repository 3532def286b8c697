{{/*
`helm upgrade --reuse-values` does not bring in the defaults of a newer chart. So every template must take a value that
0.1.0 lacked for its default when it is missing, as in (.Values.site).name. It also passes on a null that once
removed a default, so the schema and the templates take null wherever a default can be removed.
*/}}

{{/* The name of the Lease and of the objects. It does not follow the release, so Helm refuses two that share a Lease. */}}
{{- define "nodeaddr.name" -}}
nodeaddr{{ with (.Values.site).name }}-{{ . }}{{ end }}
{{- end }}

{{- define "nodeaddr.selector" -}}
app.kubernetes.io/name: nodeaddr
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "nodeaddr.labels" -}}
{{ include "nodeaddr.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "nodeaddr.metadata" -}}
name: {{ include "nodeaddr.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels: {{- include "nodeaddr.labels" . | nindent 2 }}
{{- end }}

{{/* The pods of several sites may share a node, so each site has a port of its own, from 10400 to 10899. */}}
{{- define "nodeaddr.port" }}
{{- if .Values.metrics.port }}
{{- int .Values.metrics.port }}
{{- else if (.Values.site).name }}
{{- add 10400 (mod (sha256sum .Values.site.name | trunc 7 | print "0x" | int) 500) }}
{{- else }}10268
{{- end }}
{{- end }}

{{/* Two sites' names can give the same port, and the pods of the second would then stay Pending. */}}
{{- define "nodeaddr.refuseATakenPort" }}
{{- if and (.Values.site).name (include "nodeaddr.hostNetwork" .) (not .Values.metrics.port) }}
{{- $port := include "nodeaddr.port" . }}
{{- range (lookup "apps/v1" "Deployment" .Release.Namespace "").items }}
{{- $pod := .spec.template.spec }}
{{- if and $pod.hostNetwork (ne .metadata.name (include "nodeaddr.name" $)) (contains (print `"containerPort":` $port ",") (toJson $pod.containers)) }}
{{- fail (printf "site.name gives the port %s, which the Deployment %s already uses. Set metrics.port to a free one." $port .metadata.name) }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}

{{/* Not empty if the pods use the host's network. */}}
{{- define "nodeaddr.hostNetwork" }}
{{- if ne (toString .Values.hostNetwork) "false" }}true{{ end }}
{{- end }}

{{/*
Not empty if nodeaddr connects to kubelets. Values that lack skipMoveChecks come from chart 0.2.0 by --reuse-values, and
hold that chart's default of false as if the operator had chosen it.
*/}}
{{- define "nodeaddr.probe" }}
{{- if ne (toString .Values.probe) "false" }}true
{{- else if not (hasKey .Values "skipMoveChecks") }}
{{- fail "probe is false, which lets working Nodes move unchecked, and --reuse-values may have kept that from an older chart's defaults. Upgrade with --reset-then-reuse-values, which keeps only the values that you set, or add --set probe=true." }}
{{- end }}
{{- end }}

{{/*
There is no surge, since an extra pod might find no node with the port free. Helm 3's --wait expects replicas minus
maxUnavailable pods of a rolling update, so one that may stop them all is written as Recreate, of which it expects all.
The values of 0.1.0 lack maxUnavailable, and their second replica may have no node, which would stall a rolling update.
*/}}
{{- define "nodeaddr.strategy" }}
{{- $replicas := int .Values.replicas }}
{{- $unavailable := .Values.maxUnavailable | default "100%" }}
{{- if or (le $replicas 1) (eq (toString $unavailable) "100%") (ge (int $unavailable) $replicas) }}
type: Recreate
{{- else }}
type: RollingUpdate
rollingUpdate: {maxSurge: 0, maxUnavailable: {{ $unavailable }}}
{{- end }}
{{- end }}

{{/* site.selector in kubectl's syntax. */}}
{{- define "nodeaddr.siteSelector" }}
{{- $terms := list }}
{{- range $key, $value := ((.Values.site).selector).matchLabels }}
{{- $terms = append $terms (printf "%s=%s" $key $value) }}
{{- end }}
{{- range ((.Values.site).selector).matchExpressions }}
{{- if has .operator (list "In" "NotIn") }}
{{- $terms = append $terms (printf "%s %s (%s)" .key (lower .operator) (join "," .values)) }}
{{- else }}
{{- $terms = append $terms (print (ternary "" "!" (eq .operator "Exists")) .key) }}
{{- end }}
{{- end }}
{{- if and (.Values.site).name (not $terms) }}
{{- fail "site.name is set and site.selector is not, so this release would also serve the Nodes of the others. Set site.selector.matchLabels." }}
{{- end }}
{{- join "," $terms }}
{{- end }}

{{/* A binding, and its role up to the rules. Takes root, name and, for a Role, namespace. */}}
{{- define "nodeaddr.grant" }}
{{- $kind := ternary "Role" "ClusterRole" (hasKey . "namespace") }}
{{- $metadata := pick . "name" "namespace" }}
{{- $_ := set $metadata "labels" (include "nodeaddr.labels" .root | fromYaml) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{- toYaml $metadata | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ .name }}
subjects:
  - kind: ServiceAccount
    name: {{ include "nodeaddr.name" .root }}
    namespace: {{ .root.Release.Namespace | quote }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {{- toYaml $metadata | nindent 2 }}
{{- end }}
