apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: tickwright
spec:
  replicas: 1
  scheduling: Packed
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          containerPort: 7777
          protocol: UDP
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      counters:
        # The server sets both, from its rooms and --max-rooms.
        rooms:
          count: 0
          capacity: 64
      template:
        spec:
          # A little longer than --drain, so that what is left is saved.
          terminationGracePeriodSeconds: 1830
          securityContext:
            fsGroup: 10001
          containers:
            - name: server
              image: voidlance-server # as you have tagged and pushed it
              args: [--metrics, "0.0.0.0:7778", --max-rooms, "64", --drain, "1800", --workers, "2"]
              resources:
                requests: { cpu: "1", memory: 512Mi }
                limits: { memory: 1Gi }
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                runAsNonRoot: true
              volumeMounts:
                - { name: home, mountPath: /home/game }
                - { name: identity, mountPath: /home/game/identity, subPath: identity, readOnly: true }
          volumes:
            - name: home
              emptyDir: {}
            # One key for the whole fleet, since a node's ports pass from one server to the next.
            - name: identity
              secret:
                secretName: tickwright-identity
