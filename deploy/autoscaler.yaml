apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: tickwright
spec:
  fleetName: tickwright
  policy:
    type: Counter
    counter:
      key: rooms
      # Keeps space for 16 more rooms, on one to ten servers.
      bufferSize: 16
      minCapacity: 64
      maxCapacity: 640
