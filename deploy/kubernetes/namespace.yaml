apiVersion: v1
kind: Namespace
metadata:
  name: throng
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
---
# vLLM asks for no key here, so only this namespace's pods may reach it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: vllm
spec:
  podSelector:
    matchLabels: {app: vllm}
  ingress:
    - from: [{podSelector: {}}]
      ports: [{port: 8000}]
