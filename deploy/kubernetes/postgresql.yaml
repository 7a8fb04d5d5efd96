# The archive, with no replica. For a hosted database, change the URL in settings.yaml.
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: database}
spec:
  serviceName: database
  replicas: 1
  selector: {matchLabels: {app: database}}
  template:
    metadata: {labels: {app: database}}
    spec:
      securityContext: {runAsUser: 999, runAsGroup: 999, fsGroup: 999, fsGroupChangePolicy: OnRootMismatch}
      containers:
        - name: main
          image: postgres:17
          args: [postgres, -p, "5432"]
          env:
            - {name: POSTGRES_USER, value: wye}
            - {name: POSTGRES_DB, value: wye}
            - name: POSTGRES_PASSWORD
              valueFrom: {secretKeyRef: {name: archive, key: password}}
            # PostgreSQL must own its folder, and the volume's top belongs to root.
            - {name: PGDATA, value: /var/lib/postgresql/data/wye}
          resources: {requests: {cpu: 250m, memory: 512Mi}}
          readinessProbe:
            exec: {command: [pg_isready, -h, 127.0.0.1, -p, "5432", -U, wye]}
            periodSeconds: 5
            timeoutSeconds: 5
          # It opens no port while it makes its files on the first start.
          startupProbe: {tcpSocket: {port: 5432}, periodSeconds: 2, failureThreshold: 150}
          livenessProbe: {tcpSocket: {port: 5432}, failureThreshold: 6}
          volumeMounts:
            - {name: data, mountPath: /var/lib/postgresql/data}
            - {name: socket, mountPath: /var/run/postgresql}
      volumes:
        - {name: socket, emptyDir: {}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 20Gi}}
---
apiVersion: v1
kind: Service
metadata: {name: database}
spec:
  selector: {app: database}
  ports: [{port: 5432}]
