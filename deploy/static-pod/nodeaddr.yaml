# For /etc/kubernetes/manifests/ on each control-plane node. Set the image and the cloud; see docs/replacing.md.
# It takes the place of the CCM's node controller, so switch that off first, or the two will overwrite each other.
apiVersion: v1
kind: Pod
metadata:
  name: nodeaddr
  namespace: kube-system
  labels:
    app.kubernetes.io/name: nodeaddr
spec:
  hostNetwork: true
  priorityClassName: system-node-critical
  containers:
    - name: nodeaddr
      image: nodeaddr:0.2.0
      args:
        - run
        - --cloud-provider=openstack
        - --cloud-config=/etc/kubernetes/nodeaddr/cloud.conf
        # A static pod has no service account.
        - --kubeconfig=/etc/kubernetes/nodeaddr/kubeconfig
      ports:
        - name: nodeaddr
          containerPort: 10268
      startupProbe:
        httpGet: {host: 127.0.0.1, port: 10268, path: /healthz}
        periodSeconds: 2
        failureThreshold: 90
      livenessProbe:
        httpGet: {host: 127.0.0.1, port: 10268, path: /healthz}
        timeoutSeconds: 5
      resources:
        requests: {cpu: 50m, memory: 192Mi}
        limits: {memory: 384Mi}
      terminationMessagePolicy: FallbackToLogsOnError
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        readOnlyRootFilesystem: true
        allowPrivilegeEscalation: false
        capabilities: {drop: [ALL]}
        seccompProfile: {type: RuntimeDefault}
      volumeMounts:
        - name: config
          mountPath: /etc/kubernetes/nodeaddr
          readOnly: true
  volumes:
    # A directory, because a mounted file does not follow an editor that replaces it.
    - name: config
      hostPath: {path: /etc/kubernetes/nodeaddr, type: Directory}
