{{- /* The pods carry no checksum of this file, since nodeaddr reloads it. */}}
{{- if include "nodeaddr.hasNetworking" . }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "nodeaddr.metadata" . | nindent 2 }}
data:
  networking.conf: |
    [Networking]
    {{- range $key, $value := .Values.networking }}
    {{- if kindIs "invalid" $value }}{{ continue }}{{ end }}
    {{- $items := ternary $value (list $value) (kindIs "slice" $value) }}
    {{- /* A name may hold a comma, so names take a line each. An empty value unsets the key. */}}
    {{- range ternary $items (list (join ", " $items)) (hasSuffix "-name" $key) | default (list "") }}
    {{ $key }} = "{{ replace `\` `\\` . | replace `"` `\"` }}"
    {{- end }}
    {{- end }}
{{- end }}
