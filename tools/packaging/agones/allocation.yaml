# Finds space for one room, on a server that is in use if there is one. The reply's status has the
# address and port to POST /rooms to:
#   kubectl create -f allocation.yaml -o json
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  scheduling: Packed
  selectors:
    - matchLabels:
        agones.dev/fleet: camber
      matchExpressions:
        - {key: version, operator: NotIn, values: [retired]}
      gameServerState: Allocated
      counters:
        rooms:
          minAvailable: 1
    - matchLabels:
        agones.dev/fleet: camber
      matchExpressions:
        - {key: version, operator: NotIn, values: [retired]}
      gameServerState: Ready
      counters:
        rooms:
          minAvailable: 1
  # Holds the space until the server reports its own count.
  counters:
    rooms:
      action: Increment
      amount: 1
