# One store with no replica. For a cluster, Sentinel or a hosted store, change the URLs in settings.yaml.
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: store}
spec:
  serviceName: store
  replicas: 1
  selector: {matchLabels: {app: store}}
  template:
    metadata: {labels: {app: store}}
    spec:
      securityContext: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
      containers:
        - name: main
          image: valkey/valkey:9
          args: [valkey-server, --port, "6379", --requirepass, $(REDISCLI_AUTH),
                 --save, "", --maxmemory-policy, noeviction, --maxmemory, 1gb,
                 --appendonly, "yes", --appendfsync, always]
          env:
            - name: REDISCLI_AUTH
              valueFrom: {secretKeyRef: {name: store, key: password}}
          resources: {requests: {cpu: 500m, memory: 2Gi}}
          readinessProbe: {exec: {command: [valkey-cli, -e, ping]}, periodSeconds: 5, timeoutSeconds: 5}
          livenessProbe: {tcpSocket: {port: 6379}, failureThreshold: 6}
          volumeMounts:
            - {name: data, mountPath: /data}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 10Gi}}
---
apiVersion: v1
kind: Service
metadata: {name: store}
spec:
  selector: {app: store}
  ports: [{port: 6379}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: broker}
spec:
  # Two at once would split the queues.
  strategy: {type: Recreate}
  replicas: 1
  selector: {matchLabels: {app: broker}}
  template:
    metadata: {labels: {app: broker}}
    spec:
      securityContext: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
      containers:
        - name: main
          image: valkey/valkey:9
          args: [valkey-server, --port, "6379", --requirepass, $(REDISCLI_AUTH),
                 --save, ""]
          env:
            - name: REDISCLI_AUTH
              valueFrom: {secretKeyRef: {name: store, key: password}}
          resources: {requests: {cpu: 100m, memory: 128Mi}}
          readinessProbe: {exec: {command: [valkey-cli, -e, ping]}, periodSeconds: 5, timeoutSeconds: 5}
          livenessProbe: {tcpSocket: {port: 6379}, failureThreshold: 6}
---
apiVersion: v1
kind: Service
metadata: {name: broker}
spec:
  selector: {app: broker}
  ports: [{port: 6379}]
