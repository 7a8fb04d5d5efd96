apiVersion: v1
kind: Namespace
metadata:
  name: wye
  labels: {pod-security.kubernetes.io/enforce: restricted, pod-security.kubernetes.io/warn: restricted}
---
# The services believe X-Forwarded-For, so nothing from outside may get round nginx.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: inside}
spec:
  podSelector: {}
  ingress:
    - from: [{podSelector: {}}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: players}
spec:
  podSelector: {matchLabels: {app: nginx}}
  ingress:
    - ports: [{port: 8080}, {port: 8443}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: prometheus}
spec:
  podSelector: {matchLabels: {app: query}}
  ingress:
    - from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}}]
      ports: [{port: 8002}]
