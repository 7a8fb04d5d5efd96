# The probes ask /healthz. /readyz speaks for the whole service, so one late worker would take every pod out.
# The pause before a stop lets the Service drop the pod, which then drains.
apiVersion: apps/v1
kind: Deployment
metadata: {name: command, labels: {image: wye}}
spec:
  replicas: 2
  selector: {matchLabels: {app: command}}
  template:
    metadata: {labels: {app: command}}
    spec:
      containers:
        - name: main
          image: wye
          args: [serve, command, --host, 0.0.0.0, --port, "8001"]
          ports: [{name: http, containerPort: 8001}]
          resources: {requests: {cpu: 250m, memory: 192Mi}}
          startupProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 2, failureThreshold: 150}
          readinessProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 5, timeoutSeconds: 5}
          livenessProbe: {httpGet: {path: /healthz, port: http}, timeoutSeconds: 10, failureThreshold: 6}
          lifecycle: {preStop: {sleep: {seconds: 5}}}
---
apiVersion: v1
kind: Service
metadata: {name: command}
spec:
  selector: {app: command}
  ports: [{port: 8001}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: command}
spec:
  maxUnavailable: 1
  selector: {matchLabels: {app: command}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: query, labels: {image: wye}}
spec:
  replicas: 2
  selector: {matchLabels: {app: query}}
  template:
    metadata: {labels: {app: query}}
    spec:
      containers:
        - name: main
          image: wye
          args: [serve, query, --host, 0.0.0.0, --port, "8002"]
          ports: [{name: http, containerPort: 8002}]
          resources: {requests: {cpu: 250m, memory: 512Mi}}
          startupProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 2, failureThreshold: 150}
          readinessProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 5, timeoutSeconds: 5}
          livenessProbe: {httpGet: {path: /healthz, port: http}, timeoutSeconds: 10, failureThreshold: 6}
          lifecycle: {preStop: {sleep: {seconds: 5}}}
          volumeMounts:
            - {name: keys, mountPath: /keys, readOnly: true}
      volumes:
        - {name: keys, secret: {secretName: keys}}
---
apiVersion: v1
kind: Service
metadata: {name: query}
spec:
  selector: {app: query}
  ports: [{port: 8002}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: query}
spec:
  maxUnavailable: 1
  selector: {matchLabels: {app: query}}
