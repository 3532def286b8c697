{{/* Where cloud.conf comes from: its key and directory in the pod, and one source at most. */}}
{{- define "nodeaddr.cloudConfig" }}
{{- $usual := get (include "nodeaddr.usualCloudConfigs" . | fromYaml) .Values.cloudProvider }}
{{- $source := dict }}
{{- range $key, $value := pick .Values.cloudConfig "secretName" "configMapName" "hostPath" "contents" }}
{{- if $value }}{{ $_ := set $source $key $value }}{{ end }}
{{- end }}
{{- if gt (len $source) 1 }}
{{- fail (printf "cloudConfig has %s. Set only one of them." (keys $source | sortAlpha | join " and ")) }}
{{- else if $source.contents }}
{{- $source = dict "secretName" (include "nodeaddr.name" .) }}
{{- end }}
{{- $place := dict "key" (.Values.cloudConfig.key | default $usual.key) "directory" $usual.directory }}
{{- merge $place ($source | default (omit $usual "key" "directory")) | toYaml }}
{{- end }}

{{/* As in each cloud's own CCM, so that a file which cloud.conf names beside itself is found. */}}
{{- define "nodeaddr.usualCloudConfigs" -}}
openstack: {directory: /etc/config, key: cloud.conf, secretName: cloud-config}
aws: {directory: /etc/config, key: cloud.conf}
gce: {directory: /etc/config, key: cloud.conf}
azure: {directory: /etc/config, key: azure.json, hostPath: /etc/kubernetes/azure.json}
cloudstack: {directory: /config, key: cloud-config, secretName: cloudstack-secret}
vsphere: {directory: /etc/cloud, key: vsphere.conf, configMapName: vsphere-cloud-config}
hosts: {directory: /etc/config, key: hosts, configMapName: nodeaddr-hosts}
{{- end }}

{{/* The path of cloud.conf in the pod, or nothing. */}}
{{- define "nodeaddr.cloudConfigPath" }}
{{- with include "nodeaddr.cloudConfig" . | fromYaml }}
{{- if or .secretName .configMapName }}{{ .directory }}/{{ .key }}{{ else }}{{ .hostPath | default "" }}{{ end }}
{{- end }}
{{- end }}

{{/*
Not empty if the pods read the ConfigMap. With addressesOnly they do so even while it has no key, so that the first key
needs no restart. Without either value the image may still be 0.1.0, which has no --networking-config.
*/}}
{{- define "nodeaddr.hasNetworking" }}
{{- if or .Values.networking .Values.addressesOnly }}true{{ end }}
{{- end }}

{{- define "nodeaddr.volumes" }}
{{- $config := include "nodeaddr.cloudConfig" . | fromYaml }}
{{- if $config.secretName }}
- name: cloud-config
  secret: {secretName: {{ quote $config.secretName }}, defaultMode: 288} # 0440, for fsGroup
{{- else if $config.configMapName }}
- name: cloud-config
  configMap: {name: {{ quote $config.configMapName }}}
{{- else if $config.hostPath }}
- name: cloud-config
  hostPath: {path: {{ quote $config.hostPath }}, type: File}
{{- end }}
{{- range $index, $file := .Values.cloudConfig.files }}
{{- if not $file.key }}
- name: cloud-file-{{ $index }}
  hostPath: {path: {{ quote $file.path }}, type: File}
{{- else if not (or $config.secretName $config.configMapName) }}
{{- fail (printf "cloudConfig.files takes %s from the key %s, but cloud.conf is in no Secret or ConfigMap. Leave the key out to mount the node's file." $file.path $file.key) }}
{{- end }}
{{- end }}
{{- if include "nodeaddr.hasNetworking" . }}
- name: networking
  configMap: {name: {{ include "nodeaddr.name" . }}}
{{- end }}
{{- if eq .Values.cloudProvider "vsphere" }}
# Optional, since the login may be in vsphere.conf. Without either, nodeaddr's error names the Secret to mount.
- name: vsphere-login
  projected:
    defaultMode: 288
    sources:
      {{- range (.Values.vsphere).secretNames | default (list "vsphere-cloud-secret") }}
      - secret: {name: {{ quote . }}, optional: true}
      {{- end }}
{{- end }}
{{- range .Values.extraVolumes }}
- {{ toJson . }}
{{- end }}
{{- end }}

{{- define "nodeaddr.volumeMounts" }}
{{- $config := include "nodeaddr.cloudConfig" . | fromYaml }}
{{- if include "nodeaddr.cloudConfigPath" . }}
- {name: cloud-config, mountPath: {{ $config.hostPath | default $config.directory | quote }}, readOnly: true}
{{- end }}
{{- range $index, $file := .Values.cloudConfig.files }}
{{- if $file.key }}
- {name: cloud-config, subPath: {{ quote $file.key }}, mountPath: {{ quote $file.path }}, readOnly: true}
{{- else }}
- {name: cloud-file-{{ $index }}, mountPath: {{ quote $file.path }}, readOnly: true}
{{- end }}
{{- end }}
{{- if include "nodeaddr.hasNetworking" . }}
- {name: networking, mountPath: /etc/nodeaddr/networking, readOnly: true}
{{- end }}
{{- if eq .Values.cloudProvider "vsphere" }}
- {name: vsphere-login, mountPath: /etc/nodeaddr/login, readOnly: true}
{{- end }}
{{- range .Values.extraVolumeMounts }}
- {{ toJson . }}
{{- end }}
{{- end }}
