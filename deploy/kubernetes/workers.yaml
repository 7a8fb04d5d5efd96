# A worker takes no requests, so it has no probe. The alerts watch whether its work gets done.
apiVersion: apps/v1
kind: Deployment
metadata: {name: project, labels: {image: wye}}
spec:
  replicas: 2
  selector: {matchLabels: {app: project}}
  template:
    metadata: {labels: {app: project}}
    spec:
      containers:
        - name: main
          image: wye
          args: [serve, worker, --role, project]
          resources: {requests: {cpu: 250m, memory: 192Mi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: tend, labels: {image: wye}}
spec:
  replicas: 2
  selector: {matchLabels: {app: tend}}
  template:
    metadata: {labels: {app: tend}}
    spec:
      containers:
        - name: main
          image: wye
          args: [serve, worker, --role, tend]
          resources: {requests: {cpu: 100m, memory: 128Mi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: think, labels: {image: wye}}
spec:
  replicas: 1
  selector: {matchLabels: {app: think}}
  template:
    metadata: {labels: {app: think}}
    spec:
      containers:
        - name: main
          image: wye
          args: [serve, worker, --role, think]
          resources: {requests: {cpu: "1", memory: 512Mi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: analyse, labels: {image: wye}}
spec:
  replicas: 1
  selector: {matchLabels: {app: analyse}}
  template:
    metadata: {labels: {app: analyse}}
    spec:
      containers:
        - name: main
          image: wye
          args: [serve, worker, --role, analyse]
          resources: {requests: {cpu: 50m, memory: 256Mi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: archive, labels: {image: wye}}
spec:
  replicas: 1
  selector: {matchLabels: {app: archive}}
  template:
    metadata: {labels: {app: archive}}
    spec:
      containers:
        - name: main
          image: wye
          args: [serve, worker, --role, archive]
          resources: {requests: {cpu: 100m, memory: 256Mi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: organise, labels: {image: wye}}
spec:
  replicas: 1
  selector: {matchLabels: {app: organise}}
  template:
    metadata: {labels: {app: organise}}
    spec:
      containers:
        - name: main
          image: wye
          args: [serve, worker, --role, organise]
          resources: {requests: {cpu: 100m, memory: 384Mi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: alert, labels: {image: wye}}
spec:
  replicas: 1
  selector: {matchLabels: {app: alert}}
  template:
    metadata: {labels: {app: alert}}
    spec:
      containers:
        - name: main
          image: wye
          args: [serve, worker, --role, alert]
          resources: {requests: {cpu: 100m, memory: 256Mi}}
