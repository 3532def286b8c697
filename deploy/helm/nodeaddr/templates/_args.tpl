{{- define "nodeaddr.args" }}
{{- /* A kubelet probes a pod that has a network of its own from outside it. */}}
{{- $exposed := or .Values.metrics.expose (not (include "nodeaddr.hostNetwork" .)) }}
- run
- --cloud-provider={{ .Values.cloudProvider }}
- --listen={{ if $exposed }}0.0.0.0{{ else }}127.0.0.1{{ end }}:{{ include "nodeaddr.port" . }}
{{- with include "nodeaddr.cloudConfigPath" . }}
- {{ print "--cloud-config=" . | quote }}
{{- end }}
{{- if include "nodeaddr.hasNetworking" . }}
- --networking-config=/etc/nodeaddr/networking/networking.conf
{{- end }}
{{- with .Values.apiServer }}
- {{ print "--master=" . | quote }}
{{- end }}
{{- if not (kindIs "bool" .Values.addressesOnly) }}
{{- fail "addressesOnly is not set. It has no default, since a wrong guess either fights the cloud-controller-manager (CCM) or leaves new Nodes tainted. If the CCM runs unchanged, add --set addressesOnly=true, and nodeaddr writes only the addresses. If you switch off the CCM's node controller, add --set addressesOnly=false, and nodeaddr takes its place. A release that was installed without this value runs with false." }}
{{- else if .Values.addressesOnly }}
- --addresses-only
{{- end }}
{{- if not (include "nodeaddr.probe" .) }}
- --probe=false
{{- end }}
{{- with .Values.skipMoveChecks }}
- --skip-move-checks={{ join "," . }}
{{- end }}
{{- if .Values.dryRun }}
- --dry-run
{{- end }}
{{- if (.Values.site).name }}
- --lease-name={{ include "nodeaddr.name" . }}
{{- end }}
{{- with include "nodeaddr.siteSelector" . }}
- {{ print "--node-selector=" . | quote }}
{{- end }}
{{- range $key, $value := .Values.nodeLabels }}
- {{ printf "--node-labels=%s=%s" $key $value | quote }}
{{- end }}
{{- if .Values.servingCerts.approve }}
- --approve-serving-certs
{{- range .Values.servingCerts.dnsSuffixes }}
- {{ print "--serving-cert-dns-suffix=" . | quote }}
{{- end }}
{{- range .Values.servingCerts.cidrs }}
- {{ print "--serving-cert-cidr=" . | quote }}
{{- end }}
{{- with .Values.servingCerts.nameTag }}
- {{ print "--serving-cert-name-tag=" . | quote }}
{{- end }}
{{- end }}
{{- range .Values.extraArgs }}
- {{ quote . }}
{{- end }}
{{- end }}
