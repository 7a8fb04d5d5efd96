# A patch for every pod that runs Wye.
apiVersion: apps/v1
kind: Deployment
metadata: {name: any}
spec:
  strategy: {type: Recreate}  # Two releases must not share a store.
  template:
    spec:
      containers:
        - name: main
          envFrom:
            - configMapRef: {name: settings}
          env:
            - name: STORE_PASSWORD
              valueFrom: {secretKeyRef: {name: store, key: password}}
            - {name: WYE_STORE_URL, value: "redis://:$(STORE_PASSWORD)@store:6379"}
            - {name: WYE_BROKER_URL, value: "redis://:$(STORE_PASSWORD)@broker:6379"}
            - name: ARCHIVE_PASSWORD
              valueFrom: {secretKeyRef: {name: archive, key: password}}
            - {name: WYE_ARCHIVE_URL, value: "postgresql://wye:$(ARCHIVE_PASSWORD)@database:5432/wye"}
