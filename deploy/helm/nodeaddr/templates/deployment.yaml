{{- include "nodeaddr.refuseATakenPort" . }}
{{- $port := include "nodeaddr.port" . }}
{{- $hostNetwork := include "nodeaddr.hostNetwork" . }}
{{- $user := dict "runAsNonRoot" true "runAsUser" 65532 "runAsGroup" 65532 "fsGroup" 65532 "seccompProfile" (dict "type" "RuntimeDefault") }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "nodeaddr.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy: {{- include "nodeaddr.strategy" . | trim | nindent 4 }}
  selector:
    matchLabels: {{- include "nodeaddr.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "nodeaddr.labels" . | fromYaml) (.Values.podLabels | default dict) | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "nodeaddr.name" . }}
      # Neither a CNI nor cluster DNS runs until the nodes are initialised.
      hostNetwork: {{ $hostNetwork | default false }}
      dnsPolicy: Default
      {{- include "nodeaddr.placement" . | trim | nindent 6 }}
      {{- range $key, $value := pick .Values "priorityClassName" "imagePullSecrets" }}
      {{- if $value }}
      {{- dict $key $value | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      securityContext: {{- mergeOverwrite $user (.Values.podSecurityContext | default dict) | toYaml | nindent 8 }}
      containers:
        - name: nodeaddr
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: {{- include "nodeaddr.args" . | trim | nindent 12 }}
          {{- $env := .Values.extraEnv | default list }}
          {{- if and (eq .Values.cloudProvider "vsphere") (not (contains `"name":"VSPHERE_SECRETS_DIRECTORY"` (toJson $env))) }}
          {{- $env = prepend $env (dict "name" "VSPHERE_SECRETS_DIRECTORY" "value" "/etc/nodeaddr/login") }}
          {{- end }}
          {{- with $env }}
          env: {{- toYaml . | nindent 12 }}
          {{- end }}
          # On the host's network, this also keeps two replicas off one node.
          ports:
            - name: nodeaddr
              containerPort: {{ $port }}
          # The probes name the host there, because a pod on an uninitialised node has no IP address.
          {{- $target := printf "%sport: %s" (ternary "" "host: 127.0.0.1, " (empty $hostNetwork)) $port }}
          startupProbe:
            httpGet: {path: /healthz, {{ $target }}}
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /healthz, {{ $target }}}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, {{ $target }}}
            timeoutSeconds: 5
          resources: {{- toYaml .Values.resources | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts: {{- include "nodeaddr.volumeMounts" . | trim | nindent 12 }}
      volumes: {{- include "nodeaddr.volumes" . | trim | nindent 8 }}
