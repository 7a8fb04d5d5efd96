apiVersion: apps/v1
kind: Deployment
metadata: {name: nginx}
spec:
  replicas: 2
  selector: {matchLabels: {app: nginx}}
  template:
    metadata: {labels: {app: nginx}}
    spec:
      securityContext: {fsGroup: 101}
      containers:
        - name: main
          image: nginxinc/nginx-unprivileged:1.28-alpine
          command: [nginx]
          args: [-e, stderr, -p, /tmp, -c, /etc/wye/nginx.conf]
          ports: [{name: http, containerPort: 8080}, {name: https, containerPort: 8443}]
          resources: {requests: {cpu: 100m, memory: 256Mi}}
          readinessProbe: {httpGet: {path: /healthz, port: https, scheme: HTTPS}, timeoutSeconds: 5}
          livenessProbe: {tcpSocket: {port: http}}
          lifecycle: {preStop: {sleep: {seconds: 5}}}
          volumeMounts:
            - {name: settings, mountPath: /etc/wye, readOnly: true}
      volumes:
        - name: settings
          projected:
            defaultMode: 288  # 0440
            sources:
              - configMap: {name: nginx}
              - secret:
                  name: tls
                  items: [{key: tls.crt, path: tls/tls.crt}, {key: tls.key, path: tls/tls.key}]
---
apiVersion: v1
kind: Service
metadata: {name: nginx}
spec:
  type: LoadBalancer
  # Keeps the player's address, which rate limits go by.
  externalTrafficPolicy: Local
  selector: {app: nginx}
  ports:
    - {name: http, port: 80, targetPort: http}
    - {name: https, port: 443, targetPort: https}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: nginx}
spec:
  maxUnavailable: 1
  selector: {matchLabels: {app: nginx}}
