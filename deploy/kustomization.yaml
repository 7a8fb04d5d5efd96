# kubectl apply -k deploy. It lies above kubernetes/ so that it can share nginx/ with Compose.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: wye

images:
  - {name: wye, newName: registry.example.com/wye, newTag: 0.2.0}

resources:
  - kubernetes/namespace.yaml
  - kubernetes/nginx.yaml
  - kubernetes/web.yaml
  - kubernetes/workers.yaml
  - kubernetes/valkey.yaml
  - kubernetes/postgresql.yaml

patches:
  - {path: kubernetes/confined.yaml, target: {kind: Deployment|StatefulSet}}
  - {path: kubernetes/settings.yaml, target: {kind: Deployment, labelSelector: image=wye}}

configMapGenerator:
  - name: settings
    literals: [WYE_PROXIES=1, WYE_KEY_FILE=/keys/keys.json, WYE_AI_PROCESSES=2]
  - name: nginx
    files: [nginx/nginx.conf, nginx/routes.conf, site.conf=nginx/https.conf]
