apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: tickwright
spec:
  # Add a storageClassName that many nodes can mount and that has file locks, such as NFS 4.
  accessModes: [ReadWriteMany]
  resources:
    requests:
      # Ten servers' --replay-quota, and the --save-quota that they share.
      storage: 12Gi
---
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: tickwright
spec:
  replicas: 1
  scheduling: Packed
  # After an update or a scaling down, a server with this label is allocated no more, and stops
  # once its rooms have ended.
  allocationOverflow:
    labels:
      tickwright-overflow: "true"
  template:
    spec:
      # It saves on SIGTERM and is gone within ten minutes, so its node can be upgraded or removed.
      eviction:
        safe: Always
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
        # An allocation may raise the count. The server adds its other rooms, and sets the capacity.
        rooms:
          count: 0
          capacity: 64
      template:
        spec:
          # A little longer than --drain, and no longer than the cluster autoscaler waits.
          terminationGracePeriodSeconds: 600
          securityContext:
            fsGroup: 10001
            fsGroupChangePolicy: OnRootMismatch
          containers:
            - name: server
              image: voidlance-server # as you have tagged and pushed it
              args: [--metrics, "0.0.0.0:7778", --max-rooms, "64", --drain, "540", --workers, "2",
                     --bans, /home/game/bans/bans.txt]
              env:
                - name: POD_NAME
                  valueFrom:
                    fieldRef: { fieldPath: metadata.name }
              resources:
                requests: { cpu: "1", memory: 512Mi }
                limits: { memory: 1Gi }
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                runAsNonRoot: true
              volumeMounts:
                # A home for each server, since machines cannot share a SQLite file.
                - { name: data, mountPath: /home/game, subPathExpr: servers/$(POD_NAME) }
                # These are shared, so that any server resumes the rooms of one that has gone.
                - { name: data, mountPath: /home/game/saves, subPath: saves }
                - { name: data, mountPath: /home/game/rooms, subPath: rooms }
                - { name: data, mountPath: /home/game/replays, subPath: replays }
                - { name: data, mountPath: /home/game/bans, subPath: bans }
                - { name: identity, mountPath: /home/game/identity, subPath: identity, readOnly: true }
          volumes:
            - name: data
              persistentVolumeClaim:
                claimName: tickwright
            # One key for the whole fleet, since a node's ports pass from one server to the next.
            - name: identity
              secret:
                secretName: tickwright-identity
