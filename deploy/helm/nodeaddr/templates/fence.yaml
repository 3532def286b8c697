{{- if .Values.addressesOnly }}
{{- if semverCompare "<1.30.0-0" .Capabilities.KubeVersion.Version }}
{{- fail (printf "addressesOnly needs Kubernetes 1.30 or later for its ValidatingAdmissionPolicy, and this cluster is %s. Upgrade it, or set addressesOnly=false and switch off the CCM's node controller. With `helm template`, pass --kube-version." .Capabilities.KubeVersion.Version) }}
{{- end }}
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
