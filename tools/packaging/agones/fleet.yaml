# Servers that each hold many rooms. First make the secret and a claim for the recordings:
#   kubectl create secret generic camber --from-file=secret
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: camber
spec:
  replicas: 2
  scheduling: Packed
  # A rollout waits for servers that have rooms. This label keeps new rooms off those.
  allocationOverflow:
    labels:
      version: retired
  template:
    metadata:
      labels:
        version: 2.0.0 # anything but "retired"
    spec:
      eviction:
        safe: Always # SIGTERM drains, well within the ten minutes that a node is given
      ports:
        - name: default
          portPolicy: Dynamic
          containerPort: 7400
          protocol: TCPUDP
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      counters:
        rooms:
          count: 1 # room main
          capacity: 100 # as CAMBER_MAX_ROOMS
      template:
        spec:
          terminationGracePeriodSeconds: 420 # CAMBER_DRAIN_SECONDS, and time to archive recordings
          securityContext:
            fsGroup: 7400
          containers:
            - name: camber
              image: camber:2.0.0 # where you pushed it
              # SQLite's WAL does not work on a network volume. So the server records to the node,
              # and its files go to the archive once it has stopped, however that came about.
              command:
                - sh
                - -c
                - |
                  camber serve & server=$!
                  trap 'kill -TERM "$server" 2>/dev/null' TERM INT
                  while kill -0 "$server" 2>/dev/null; do wait "$server"; done
                  trap '' TERM INT
                  draft=$(mktemp -d "$ARCHIVE/.$POD_NAME.XXXXXX") && chmod g+rx "$draft" &&
                    cp camber.db* "$draft" && sync "$draft"/* &&
                    mv "$draft" "$ARCHIVE/$POD_NAME.${draft##*.}"
              env:
                - name: POD_NAME
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.name
                - {name: ARCHIVE, value: /var/lib/camber-archive}
                - {name: CAMBER_SECRET_FILE, value: /etc/camber/secret}
                - {name: CAMBER_UDP_ADVERTISE, value: ":0"} # the port that Agones picks
                - {name: CAMBER_MAX_ROOMS, value: "100"}
                - {name: CAMBER_THREADS, value: "2"}
                - {name: CAMBER_DRAIN_SECONDS, value: "300"}
                - {name: CAMBER_LOG_FORMAT, value: json}
              resources:
                requests: {cpu: "2", memory: 1Gi, ephemeral-storage: 5Gi}
                limits: {memory: 2Gi}
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
              volumeMounts:
                - {name: secret, mountPath: /etc/camber, readOnly: true}
                - {name: live, mountPath: /var/lib/camber}
                - {name: archive, mountPath: /var/lib/camber-archive}
          volumes:
            - name: secret
              secret:
                secretName: camber
            - name: live
              emptyDir: {}
            - name: archive
              persistentVolumeClaim:
                claimName: camber-recordings # ReadWriteMany
