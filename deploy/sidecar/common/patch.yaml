# A JSON patch, because a strategic merge would put the sidecar first, where `kubectl logs` and other patches expect
# the CCM.

# The CCM's node controller would overwrite the addresses every five minutes. A second --controllers flag appends to
# the first, and the first mention of a controller wins. So remove cloud-node from a list that names it, and add the
# component own-controllers-list if that list has no "*".
- op: add
  path: /spec/template/spec/containers/0/args/-
  value: --controllers=*,-cloud-node-controller
# No CNI runs until the nodes are initialised. Upstream's manifests all set this, but the AWS chart does not.
- op: add
  path: /spec/template/spec/hostNetwork
  value: true
- op: add
  path: /spec/template/spec/containers/1
  value:
    name: nodeaddr
    image: nodeaddr:0.2.0
    args: [run]
    volumeMounts: [] # for other components to append to
    ports:
      - name: nodeaddr
        containerPort: 10268
    # The probes name the host, because a pod on an uninitialised node has no IP address.
    startupProbe:
      httpGet: {host: 127.0.0.1, port: 10268, path: /healthz}
      periodSeconds: 2
      failureThreshold: 90
    livenessProbe:
      httpGet: {host: 127.0.0.1, port: 10268, path: /healthz}
      timeoutSeconds: 5
    readinessProbe:
      httpGet: {host: 127.0.0.1, port: 10268, path: /readyz}
      timeoutSeconds: 5
    resources:
      requests: {cpu: 50m, memory: 192Mi}
      limits: {memory: 384Mi}
    terminationMessagePolicy: FallbackToLogsOnError
    # No runAsUser: the pod's user, if it has one, can read the CCM's credentials. Otherwise the image's is 65532.
    securityContext:
      runAsNonRoot: true
      readOnlyRootFilesystem: true
      allowPrivilegeEscalation: false
      capabilities: {drop: [ALL]}
      seccompProfile: {type: RuntimeDefault}
