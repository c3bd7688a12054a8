apiVersion: apps/v1
kind: Deployment
metadata:
  name: tickwright-relay
spec:
  # Peers meet only inside one process, so two must never run behind one URL. For more room, add
  # another relay, with a URL of its own.
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels: { app: tickwright-relay }
  template:
    metadata:
      labels: { app: tickwright-relay }
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 5
      securityContext:
        fsGroup: 10001
      containers:
        - name: relay
          image: tickwright-relay # as you have tagged and pushed it
          args: [--listen, "0.0.0.0:3340", --metrics, "0.0.0.0:3341",
                 --cert, /etc/relay/tls.crt, --key, /etc/relay/tls.key]
          ports:
            - { name: relay, containerPort: 3340, protocol: TCP }
            - { name: discovery, containerPort: 3340, protocol: UDP }
            - { name: metrics, containerPort: 3341, protocol: TCP }
          readinessProbe:
            httpGet: { path: /healthz, port: relay, scheme: HTTPS }
            # A flood makes the relay turn probes away too, and should not take it out of service.
            failureThreshold: 12
          resources:
            requests: { cpu: 500m, memory: 256Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            runAsNonRoot: true
          volumeMounts:
            # No subPath, which would keep renewals from reaching the pod.
            - { name: tls, mountPath: /etc/relay, readOnly: true }
      volumes:
        - name: tls
          secret:
            secretName: tickwright-relay-tls
            defaultMode: 0440
---
apiVersion: v1
kind: Service
metadata:
  name: tickwright-relay
spec:
  type: LoadBalancer
  # Address discovery tells each client the address that its packets come from. Behind anything that
  # rewrites that address or its port, nobody can punch a hole, and every match is relayed.
  externalTrafficPolicy: Local
  selector: { app: tickwright-relay }
  # For https://HOST. Clients ask for their addresses at 7842 when the URL has no port.
  ports:
    - { name: relay, port: 443, targetPort: relay, protocol: TCP }
    - { name: discovery, port: 7842, targetPort: discovery, protocol: UDP }
