{{- $supported := semverCompare ">=1.30.0-0" .Capabilities.KubeVersion.Version }}
{{- if and .Values.addressesOnly (not $supported) }}
{{- fail (printf "addressesOnly needs Kubernetes 1.30 or later for its ValidatingAdmissionPolicy, and this cluster is %s. Upgrade it, or set addressesOnly=false and switch off the CCM's node controller. With `helm template`, pass --kube-version." .Capabilities.KubeVersion.Version) }}
{{- end }}

{{- if and .Values.dryRun $supported .Release.IsUpgrade }}
{{- /* Dropping or changing the fence would let the CCM move Nodes, so a dry run repeats what the release has. */}}
{{- range $kind := list "ValidatingAdmissionPolicy" "ValidatingAdmissionPolicyBinding" }}
{{- range (lookup "admissionregistration.k8s.io/v1" $kind "" "").items }}
{{- $owner := .metadata.annotations | default dict }}
{{- if and (eq (get $owner "meta.helm.sh/release-name") $.Release.Name) (eq (get $owner "meta.helm.sh/release-namespace") $.Release.Namespace) (regexMatch "^nodeaddr(-.+)?-fence$" .metadata.name) }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: {{ .metadata.name }}
  labels: {{- include "nodeaddr.labels" $ | nindent 4 }}
spec: {{- toYaml .spec | nindent 2 }}
{{- end }}
{{- end }}
{{- end }}

{{- else if and .Values.addressesOnly (not .Values.dryRun) }}
{{- $name := print (include "nodeaddr.name" .) "-fence" }}
{{- range .Files.Get "files/fence.yaml" | splitList "\n---" }}
{{- $object := fromYaml . }}
{{- $_ := set $object "metadata" (dict "name" $name "labels" (include "nodeaddr.labels" $ | fromYaml)) }}
{{- if $object.spec.policyName }}
{{- $_ := set $object.spec "policyName" $name }}
{{- /* A release fences only the Nodes that it serves, so that uninstalling it gives those back. */}}
{{- with ($.Values.site).selector }}
{{- $_ := set $object.spec "matchResources" (dict "objectSelector" .) }}
{{- end }}
{{- end }}
---
{{ toYaml $object }}
{{- end }}
{{- end }}
