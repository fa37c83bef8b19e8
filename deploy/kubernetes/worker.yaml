apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  replicas: 2
  selector:
    matchLabels: {app: worker}
  template:
    metadata:
      labels: {app: worker}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9090"}
    spec:
      terminationGracePeriodSeconds: 75 # a worker takes up to 60 to save its calls in flight
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: throng
          args:
            - worker
            - --cluster=nats://nats-0.nats:4222,nats://nats-1.nats:4222,nats://nats-2.nats:4222
            - --base-url=http://vllm:8000/v1
            - --concurrency=64
            - --runs=1
            - --metrics=0.0.0.0:9090
            - --log=json
          env:
            - name: THRONG_CLUSTER_TOKEN
              valueFrom:
                secretKeyRef: {name: throng, key: token}
          ports:
            - {name: metrics, containerPort: 9090}
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 10
            failureThreshold: 6
          resources:
            requests: {cpu: "1", memory: 2Gi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
